// Loaded by a click in coverage.html.
document.title = "Late";
