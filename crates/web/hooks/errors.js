// Tells the driver of errors that the browser does not report by itself.
