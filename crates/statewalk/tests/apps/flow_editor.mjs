// An editor of diagrams among many idle buttons. Only what is deployed counts: a node, a wire and a name.

const IDLE = Array.from({ length: 40 }, (_, index) => `<button style="color:hsl(${index * 9} 50% 30%);padding:${index % 7}px" onclick="this.title = 'used'">Option ${String.fromCharCode(97 + (index % 26), 97 + (index >> 2))}</button>`);

export default () => ({
  html: `<style>.item { cursor: grab; width: 80px; user-select: none } .port { cursor: crosshair }</style>
    <button id="deploy">Deploy</button><div class="item">timer</div><div class="item">filter</div>
    <svg id="sheet" width="700" height="300" style="background: #eee"></svg>
    <dialog id="editor"><label>Name <input id="field"></label><button id="done">Done</button></dialog><div>${IDLE.join("")}</div>
    <script>
      const edits = new Set();
      let held, clickedAt, count = 0;
      function addNode() {
        const x = 40 + 130 * (count++ % 5);
        sheet.insertAdjacentHTML("beforeend", \`<g><rect class="node" x="\${x}" y="20" width="80" height="30"/><rect class="port" x="\${x + 80}" y="28" width="14" height="14"/></g>\`);
        const [node, port] = sheet.lastChild.children;
        node.onmouseup = () => (Date.now() - clickedAt < 300 && editor.showModal(), (clickedAt = Date.now()));
        port.onmousedown = () => (held = port);
        port.onmouseup = () => held?.matches(".port") && held !== port && ((port.style.fill = "red"), edits.add("wire"));
      }
      for (const item of document.querySelectorAll(".item")) item.onmousedown = () => (held = item);
      sheet.onmouseup = () => held?.matches(".item") && (addNode(), edits.add("node"));
      onmouseup = () => (held = undefined);
      done.onclick = () => (field.value && edits.add("name"), editor.close());
      deploy.onclick = () => fetch("/deploy", { method: "POST", body: [...edits] });
      addNode();
    </script>`,
  serve({ path, body, reach, json }) {
    return path === "/deploy" && (body.split(",").filter(Boolean).forEach(reach), json({}));
  },
});
