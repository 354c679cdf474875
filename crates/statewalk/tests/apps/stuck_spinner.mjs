// A report that turns out to be empty.
//   faulty    the spinner stays
//   sound     it goes
//   polling   it stays while the page goes on asking
//   showcase  it is there to be looked at

const AFTERWARDS = { faulty: "", sound: "wheel.hidden = true", polling: `setInterval(() => fetch("/rows"), 1000)`, showcase: "" };

export default (variant) => ({
  serve: ({ path, json }) => path === "/rows" && json([]),
  html: `<style>@keyframes turn { to { rotate: 1turn } } .spinner { width: 20px; height: 20px; border-top: solid; animation: turn 1s infinite }</style>
    <button id="run">${variant === "showcase" ? "Show a spinner" : "Report"}</button><div id="wheel" class="spinner" hidden></div>
    <script>
      run.onclick = async () => {
        [wheel.hidden, run.disabled] = [false, true];
        await (await fetch("/rows")).json();
        ${AFTERWARDS[variant]};
      };
    </script>`,
});
