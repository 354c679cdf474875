package example;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Up to three songs, and the one that is playing. It has a planted bug. */
public final class Playlist {
  private static final int CAPACITY = 3;

  private final List<String> songs = new ArrayList<>();
  private int position;

  /** Adds a song at the end. */
  public void add(String song) {
    if (isFull()) {
      throw new IllegalStateException("the playlist is full");
    }
    songs.add(Objects.requireNonNull(song));
  }

  /** Moves on to the next song, or from the last to the first. */
  public void next() {
    requireSongs();
    position = (position + 1) % songs.size();
  }

  /** Removes the last song. */
  public void removeLast() {
    requireSongs();
    songs.remove(songs.size() - 1);
  }

  /** The song that is playing. */
  public String current() {
    requireSongs();
    return songs.get(position);
  }

  public boolean isEmpty() {
    return songs.isEmpty();
  }

  public boolean isFull() {
    return songs.size() == CAPACITY;
  }

  private void requireSongs() {
    if (isEmpty()) {
      throw new IllegalStateException("the playlist is empty");
    }
  }
}
