package unusable;

public abstract class Abstract {}
