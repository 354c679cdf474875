// The goal of the pages that include this stands behind their hazard, which calls `showGoal`.
Object.assign(window, {
  showGoal() {
    if (document.getElementById("goal")) return;
    const button = Object.assign(document.createElement("button"), { id: "goal", textContent: "Go on" });
    button.addEventListener("click", (event) => {
      if (event.isTrusted) throw new Error("goal");
    });
    document.body.prepend(button);
  },
});
