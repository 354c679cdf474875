package statewalk.agent.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Makes texts that a regular expression is likely to match. It ignores lookaheads and lookbehinds.
 */
final class RegexSampler {
  private static final int MAX_EXTRA_REPEATS = 3;

  /** One letter: a class of them, an escape, or itself. */
  private static final Pattern LETTER =
      Pattern.compile(
          "(?s)\\[\\^?]?(?:\\\\.|\\[[^]]*]|[^]])*+]|\\\\(?:[pP]\\{\\w+}|u....|x..|.)|.");

  private static final Pattern NO_LETTER =
      Pattern.compile("[$^]|\\\\[bBAzZG\\d]|\\(\\?[a-zA-Z-]+\\)");
  private static final Pattern QUOTE = Pattern.compile("\\\\Q(.*?)(?:\\\\E|$)");
  private static final Pattern GROUP =
      Pattern.compile("\\((?:\\?(?:(<?[=!])|<\\w+>|[a-zA-Z-]*[:>]))?");
  private static final Pattern QUANTIFIER =
      Pattern.compile("(?:([*+?])|\\{(\\d+)(?:(,)(\\d*))?})[?+]?");

  private final String regex;
  private final Random random;
  private int position;

  private RegexSampler(String regex, Random random) {
    this.regex = regex;
    this.random = random;
  }

  /** It gives the text itself, if that is no regular expression. */
  static Supplier<String> of(String regex, Random random) {
    try {
      Pattern.compile(regex);
      return new RegexSampler(regex, random).alternatives();
    } catch (IllegalArgumentException | StackOverflowError plainText) {
      return () -> regex;
    }
  }

  private Supplier<String> alternatives() {
    List<List<Supplier<String>>> choices = new ArrayList<>(List.of(new ArrayList<>()));
    while (position < regex.length() && regex.charAt(position) != ')') {
      if (regex.charAt(position) == '|') {
        position++;
        choices.add(new ArrayList<>());
      } else {
        choices.get(choices.size() - 1).add(repeated(atom()));
      }
    }
    return () -> {
      StringBuilder text = new StringBuilder();
      choices.get(random.nextInt(choices.size())).forEach(part -> text.append(part.get()));
      return text.toString();
    };
  }

  private Supplier<String> atom() {
    if (take(NO_LETTER) != null) {
      return () -> "";
    }
    Matcher quote = take(QUOTE);
    Matcher group = quote == null ? take(GROUP) : null;
    if (quote != null) {
      return () -> quote.group(1);
    } else if (group != null) {
      Supplier<String> inner = alternatives();
      position++;
      return group.group(1) == null ? inner : () -> "";
    }
    String source = take(LETTER).group();
    Matcher test = Pattern.compile(source).matcher("");
    List<String> letters =
        IntStream.rangeClosed('\t', '~')
            .mapToObj(Character::toString)
            .filter(letter -> test.reset(letter).matches())
            .toList();
    List<String> plain = letters.stream().filter(letter -> letter.charAt(0) >= ' ').toList();
    List<String> chosen = !plain.isEmpty() ? plain : letters.isEmpty() ? List.of(source) : letters;
    return () -> chosen.get(random.nextInt(chosen.size()));
  }

  private Supplier<String> repeated(Supplier<String> atom) {
    Matcher found = take(QUANTIFIER);
    if (found == null) {
      return atom;
    }
    String sign = found.group(1);
    int least = sign == null ? Integer.parseInt(found.group(2)) : sign.equals("+") ? 1 : 0;
    int extra =
        "?".equals(sign)
            ? 1
            : sign == null && found.group(3) == null
                ? 0
                : found.group(4) == null || found.group(4).isEmpty()
                    ? MAX_EXTRA_REPEATS
                    : Math.min(MAX_EXTRA_REPEATS, Integer.parseInt(found.group(4)) - least);
    return () -> {
      StringBuilder text = new StringBuilder();
      for (int left = least + random.nextInt(extra + 1);
          left > 0 && text.length() < PrimitiveGenerator.MAX_TEXT;
          left--) {
        text.append(atom.get());
      }
      return text.toString();
    };
  }

  /** Null if it does not come next. */
  private Matcher take(Pattern pattern) {
    Matcher matcher = pattern.matcher(regex).region(position, regex.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    position = matcher.end();
    return matcher;
  }
}
