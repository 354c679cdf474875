// The only link arrives two seconds after the page, over a "socket" or a "stream".

const SOURCES = { socket: `new WebSocket("ws://" + location.host)`, stream: `new EventSource("/news")` };

export default (variant) => ({
  html: `<h1>News</h1><button>Nothing</button>
    <script>${SOURCES[variant]}.onmessage = ({ data }) => document.body.insertAdjacentHTML("beforeend", \`<a href="\${data}">Story</a>\`);</script>`,
  socket: ({ socket }) => setTimeout(() => socket.send("/story"), 2000),
  serve({ path, response, reach, page }) {
    if (path === "/story") return reach("story"), page("<h1>Story</h1>");
    if (path !== "/news") return false;
    response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    return setTimeout(() => response.write("data: /story\n\n"), 2000);
  },
});
