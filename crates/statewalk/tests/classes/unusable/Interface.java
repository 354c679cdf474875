package unusable;

public interface Interface {}
