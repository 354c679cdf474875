// "faulty" adds up a price that is missing. "sound" shows the same words where they are its own.

export default (variant) => ({
  html: `<h1>Till</h1><button id="add">Add up</button> <button id="help">Help</button><p id="total"></p>
    <div id="more" hidden>
      <p>A price that nobody has entered is <em>undefined</em> until it is edited.</p>
      <div><span>A discount on nothing comes out as</span> <span>NaN</span> <span>in this till.</span></div>
      <pre>[object Object]</pre>
      <p>Use {{name}} in a receipt</p>
    </div>
    <script>
      add.onclick = () => (total.textContent = "Total: " + (2 + ${variant === "faulty" ? "{}.price" : "3"}));
      help.onclick = () => (more.hidden = false);
    </script>`,
});
