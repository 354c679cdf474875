// The page checks that its timer has kept time by a clock that statewalk does not move. Only
// fast-forwarding breaks that.

export default () => ({
  html: `<h1>Stopwatch</h1><button onclick="start()">Start</button>
    <script>
      function start() {
        const began = new Event("").timeStamp;
        setTimeout(() => {
          if (new Event("").timeStamp - began < 950) throw new Error("too early");
        }, 1000);
      }
    </script>`,
});
