package unusable;

class Hidden {}
