package mixed;

public abstract class Unmakeable {}
