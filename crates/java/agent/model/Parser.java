package statewalk.agent.model;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.*;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import statewalk.agent.model.Sequence.Statement;
import statewalk.agent.model.Types.Concrete;
import statewalk.agent.model.Value.Element;
import statewalk.agent.model.Value.Invocation;
import statewalk.agent.model.Value.Items;
import statewalk.agent.model.Value.Literal;

/**
 * Reads the Java that {@link Printer} writes. That is how runs and baselines store sequences, so a
 * stored one calls what it would call if it were compiled against today's build.
 */
public final class Parser {
  /** The text names a class or a member that is not there, or is no such Java. */
  public static final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The index of the statement. */
    public final int statement;

    Unreadable(int statement, Throwable cause) {
      super(cause);
      this.statement = statement;
    }
  }

  /**
   * An expression. A lambda's interface is known only from its place.
   *
   * @param cast the type that it was cast to, or null
   * @param lambda null for any other expression
   */
  private record Parsed(Value value, Concrete cast, Function<Concrete, Value> lambda) {
    Parsed(Value value) {
      this(value, null, null);
    }

    Class<?> raw() {
      return cast != null
          ? cast.raw()
          : value == null ? Overloads.Lambda.class : Overloads.typeOf(value);
    }

    Value as(Concrete wanted) {
      return value == null ? lambda.apply(wanted) : value;
    }
  }

  private final Types types;
  private final TypeNames names;
  private final Map<String, Value> variables = new HashMap<>();
  private Tokens tokens;

  Parser(Types types, ClassLoader loader) {
    this.types = types;
    names = new TypeNames(types.homePackage(), loader);
  }

  /** By its binary name. Null if there is none. */
  public Class<?> find(String name) {
    return names.find(name);
  }

  /** For the agent's own sources. */
  public Value expression(String source) {
    tokens = new Tokens(source);
    return expression().value();
  }

  public Sequence sequence(String source) {
    List<Statement> statements = new ArrayList<>();
    variables.clear();
    try {
      for (tokens = new Tokens(source); !tokens.isDone(); tokens.expect(";")) {
        statements.add(statement());
      }
      return new Sequence(statements);
    } catch (RuntimeException | LinkageError mismatch) {
      throw new Unreadable(statements.size(), mismatch);
    }
  }

  private Statement statement() {
    if (!tokens.comesBefore("=", "(", ";")) {
      return Statement.of(expression().value());
    }
    Concrete declared = tokens.skip("var") ? null : type();
    String name = tokens.next();
    tokens.expect("=");
    Value value = expression().as(declared);
    Statement statement = Statement.declaring(declared == null ? value.type() : declared, value);
    variables.put(name, statement.variable());
    return statement;
  }

  private Parsed expression() {
    if (tokens.startsLambda()) {
      tokens.skipPast("->");
      Parsed answer = tokens.skip("{") && tokens.skip("}") ? null : expression();
      return new Parsed(null, null, type -> Stub.answering(type, types, one -> answer.as(one)));
    } else if (tokens.startsCast()) {
      tokens.expect("(");
      Concrete type = type();
      tokens.expect(")");
      Value value = expression().as(type);
      boolean isNarrowed = type.raw().isPrimitive() && value.constant() instanceof Number;
      Object number = isNarrowed ? Literals.convert((Number) value.constant(), type.boxed()) : null;
      return new Parsed(isNarrowed ? new Literal(number) : value, type, null);
    }
    Parsed parsed = primary();
    while (tokens.peek().equals(".") || tokens.peek().equals("[")) {
      parsed = new Parsed(tokens.next().equals(".") ? memberOf(parsed.value()) : elementOf(parsed));
    }
    return parsed;
  }

  private Parsed primary() {
    if (tokens.skip("(")) {
      Parsed inner = expression();
      tokens.expect(")");
      return inner;
    } else if (tokens.skip("new")) {
      return new Parsed(creation(type()));
    } else if (variables.containsKey(tokens.peek())) {
      return new Parsed(variables.get(tokens.next()));
    } else if (tokens.startsLiteral()) {
      return new Parsed(new Literal(tokens.literal()));
    }
    Concrete owner = dimensionsOf(Concrete.of(names.read(tokens)));
    tokens.expect(".");
    return new Parsed(tokens.skip("class") ? new Literal(owner.raw()) : staticMemberOf(owner));
  }

  private Value creation(Concrete type) {
    if (tokens.skip("[")) {
      int length = (Integer) tokens.literal();
      tokens.expect("]");
      return new Items(type.arrayType(), Collections.nCopies(length, new Literal((byte) 0)));
    } else if (tokens.skip("{")) {
      return new Items(type, valuesOf(list("}", this::expression), type.argument(0)));
    }
    List<Parsed> arguments = arguments();
    return tokens.skip("{") ? anonymous(type) : call(type, null, List.of(), null, arguments);
  }

  private Value anonymous(Concrete type) {
    List<Value> answers = new ArrayList<>();
    for (Method method : Stub.openMethods(type.raw())) {
      tokens.skipPast(method.getName());
      tokens.skipPast("{");
      if (method.getReturnType() != void.class) {
        tokens.expect("return");
        answers.add(expression().value());
        tokens.expect(";");
      }
      tokens.expect("}");
    }
    tokens.expect("}");
    return new Stub(type, types, answers);
  }

  private Value memberOf(Value receiver) {
    if (tokens.skip("new")) {
      Concrete inner = new Concrete(names.nested(receiver.type().raw(), tokens.next()), angled());
      List<Parsed> arguments = arguments();
      arguments.add(0, new Parsed(receiver));
      return call(inner, null, List.of(), null, arguments);
    }
    List<Concrete> typeArguments = angled();
    return call(receiver.type(), tokens.next(), typeArguments, receiver, arguments());
  }

  private Value staticMemberOf(Concrete owner) {
    List<Concrete> typeArguments = angled();
    String name = tokens.next();
    if (!tokens.peek().equals("(")) {
      return constant(owner, name);
    }
    List<Parsed> arguments = arguments();
    if (owner.raw() == Path.class
        && arguments.size() == 1
        && arguments.get(0).raw() == String.class) {
      arguments.add(new Parsed(new Items(Concrete.of(String[].class), List.of())));
    }
    if (owner.raw() != List.class || !name.equals("of")) {
      return call(owner, name, typeArguments, null, arguments);
    }
    List<Value> items = valuesOf(arguments, null);
    Stream<Concrete> own = items.stream().map(Value::type);
    Concrete element =
        Stream.concat(typeArguments.stream(), own).findFirst().orElse(owner.argument(0));
    return Items.listOf(new Concrete(element.boxed(), element.arguments()), items);
  }

  private Value constant(Concrete owner, String name) {
    try {
      Field field = owner.raw().getField(name);
      return owner.unboxed().isPrimitive() && field.getType().isPrimitive()
          ? new Literal(field.get(null))
          : new Invocation(new Operation(field, owner, List.of(), types), null, List.of());
    } catch (ReflectiveOperationException gone) {
      throw new IllegalArgumentException(gone);
    }
  }

  private Value elementOf(Parsed array) {
    int index = (Integer) tokens.literal();
    tokens.expect("]");
    return new Element(array.value(), index);
  }

  private Value call(
      Concrete owner, String name, List<Concrete> generics, Value receiver, List<Parsed> given) {
    Executable member =
        new Overloads(owner, name, given.size(), types)
            .choose(given.stream().<Class<?>>map(Parsed::raw).toList());
    boolean isStatic = member != null && Modifier.isStatic(member.getModifiers());
    if (member == null || (name != null && isStatic != (receiver == null))) {
      throw new IllegalArgumentException(owner.raw() + " has no " + name + " for these arguments");
    }
    Operation operation = new Operation(member, owner, generics, types);
    List<Value> arguments = new ArrayList<>();
    for (Parsed argument : given) {
      Concrete parameter = operation.parameters.get(arguments.size());
      arguments.add(argument.as(parameter));
    }
    return new Invocation(operation, receiver, arguments);
  }

  private Concrete type() {
    if (tokens.skip("?") && tokens.skip("extends")) {
      Concrete bound = type();
      return new Concrete(bound.raw(), bound.arguments(), true);
    }
    return dimensionsOf(new Concrete(names.read(tokens), angled()));
  }

  private Concrete dimensionsOf(Concrete component) {
    return tokens.skip("[]") ? dimensionsOf(component.arrayType()) : component;
  }

  private List<Concrete> angled() {
    return tokens.skip("<") ? List.copyOf(list(">", this::type)) : List.of();
  }

  private List<Parsed> arguments() {
    tokens.expect("(");
    return list(")", this::expression);
  }

  private <T> List<T> list(String end, Supplier<T> item) {
    List<T> items = new ArrayList<>();
    while (!tokens.skip(end)) {
      items.add(item.get());
      tokens.skip(",");
    }
    return items;
  }

  private static List<Value> valuesOf(List<Parsed> items, Concrete type) {
    return items.stream().map(item -> item.as(type)).toList();
  }

  /** The words of the Java that {@link Parser} reads. Past their end, each is empty. */
  private static final class Tokens {
    private static final Pattern TOKEN =
        Pattern.compile(
            "([\"'])(?:\\\\.|(?!\\1).)*+\\1|->|\\[]|-?\\d[\\d.]*(?:E-?\\d+)?[Lf]?"
                + "|\\p{javaJavaIdentifierPart}+|\\S");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|.)");

    private final List<String> all = new ArrayList<>();
    private int position;

    Tokens(String source) {
      for (Matcher token = TOKEN.matcher(source); token.find(); ) {
        all.add(token.group());
      }
    }

    boolean isDone() {
      return position >= all.size();
    }

    String peek() {
      return peek(0);
    }

    String peek(int ahead) {
      return position + ahead < all.size() ? all.get(position + ahead) : "";
    }

    String next() {
      return all.get(position++);
    }

    boolean skip(String token) {
      boolean isNext = peek().equals(token);
      position += isNext ? 1 : 0;
      return isNext;
    }

    void expect(String token) {
      if (!skip(token)) {
        throw new IllegalArgumentException("expected " + token + " before " + peek());
      }
    }

    void skipPast(String token) {
      position += distanceTo(token);
      expect(token);
    }

    boolean comesBefore(String token, String... others) {
      return distanceTo(token) < distanceTo(others);
    }

    boolean startsLambda() {
      return isFlatGroup() && peek(distanceTo(")") + 1).equals("->");
    }

    /** Only a cast has an operand right after its parentheses. */
    boolean startsCast() {
      String after = isFlatGroup() ? peek(distanceTo(")") + 1) : "";
      return !after.isEmpty() && !".,;)}".contains(after);
    }

    boolean startsLiteral() {
      return "\"'-0123456789".indexOf(peek().charAt(0)) >= 0
          || List.of("null", "true", "false").contains(peek());
    }

    Object literal() {
      String token = next();
      String inner = token.substring(0, token.length() - 1);
      if (Character.isLetter(token.charAt(0))) {
        return token.equals("null") ? null : Boolean.valueOf(token);
      }
      return switch (token.charAt(token.length() - 1)) {
        case '"' -> unescaped(inner.substring(1));
        case '\'' -> unescaped(inner.substring(1)).charAt(0);
        case 'L' -> Long.valueOf(inner);
        case 'f' -> Float.valueOf(inner);
        default -> token.contains(".") ? (Object) Double.valueOf(token) : Integer.valueOf(token);
      };
    }

    /** Whether a parenthesis opens here, and closes before another opens. */
    private boolean isFlatGroup() {
      int ahead = 1;
      while (!List.of("(", ")", "").contains(peek(ahead))) {
        ahead++;
      }
      return peek().equals("(") && peek(ahead).equals(")");
    }

    private int distanceTo(String... tokens) {
      int ahead = 0;
      while (!peek(ahead).isEmpty() && !List.of(tokens).contains(peek(ahead))) {
        ahead++;
      }
      return ahead;
    }

    private static String unescaped(String text) {
      return ESCAPE
          .matcher(text)
          .replaceAll(
              escape ->
                  Matcher.quoteReplacement(
                      escape.group(1) == null
                          ? escape.group().translateEscapes()
                          : String.valueOf((char) Integer.parseInt(escape.group(1), 16))));
    }
  }

  /** Finds the class that a name means in one package. It undoes {@link Types#name}. */
  private static final class TypeNames {
    private final String homePackage;
    private final ClassLoader loader;
    private final Map<String, Optional<Class<?>>> known = new HashMap<>();

    TypeNames(String homePackage, ClassLoader loader) {
      this.homePackage = homePackage;
      this.loader = loader;
      Stream.concat(Overloads.NUMBERS.stream(), Stream.of(boolean.class, char.class))
          .forEach(primitive -> known.put(primitive.getName(), Optional.of(primitive)));
    }

    /** Takes as many parts of a dotted name as name a class. */
    Class<?> read(Tokens tokens) {
      String name = tokens.next();
      Class<?> type = find(homePackage.isEmpty() ? name : homePackage + "." + name);
      type = type == null ? find("java.lang." + name) : type;
      while (type == null && (type = find(name)) == null) {
        tokens.expect(".");
        name += "." + tokens.next();
      }
      while (tokens.peek().equals(".") && nested(type, tokens.peek(1)) != null) {
        tokens.next();
        type = nested(type, tokens.next());
      }
      return type;
    }

    /** Null if it has no such member class. */
    Class<?> nested(Class<?> outer, String name) {
      Class<?> own = outer == null ? null : find(outer.getName() + "$" + name);
      return own != null || outer == null ? own : nested(outer.getSuperclass(), name);
    }

    Class<?> find(String name) {
      return known.computeIfAbsent(name, this::load).orElse(null);
    }

    private Optional<Class<?>> load(String name) {
      try {
        return Optional.of(Class.forName(name, false, loader));
      } catch (ClassNotFoundException | NoClassDefFoundError absent) {
        return Optional.empty();
      }
    }
  }
}
