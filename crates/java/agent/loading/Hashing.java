package statewalk.agent.loading;

/** The hash function of state fingerprints and of repeatable ids. */
public final class Hashing {
  private Hashing() {}

  /** SplitMix64's finaliser, over both numbers. */
  public static long mix(long hash, long value) {
    long mixed = (hash + 0x9e37_79b9_7f4a_7c15L) * 0x2545_f491_4f6c_dd1dL + value;
    mixed = (mixed ^ (mixed >>> 30)) * 0xbf58_476d_1ce4_e5b9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94d0_49bb_1331_11ebL;
    return mixed ^ (mixed >>> 31);
  }
}
