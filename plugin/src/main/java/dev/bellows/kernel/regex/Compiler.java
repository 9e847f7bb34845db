package dev.bellows.kernel.regex;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bellows.kernel.regex.Term.Anchor;
import dev.bellows.kernel.regex.Term.Mode;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Turns a parsed pattern into nodes, from its end to its start. */
final class Compiler {
  private static final int MAX_NODES = 5000;

  private final Set<Integer> wantedGroups;
  private final Map<Term.OneOf, CharClass> classes = new HashMap<>();
  private int nodes;
  private int repetitions;
  private boolean hasWordBoundary;
  private boolean looksAround;

  Compiler(Set<Integer> wantedGroups) {
    this.wantedGroups = wantedGroups;
  }

  boolean hasWordBoundary() {
    return hasWordBoundary;
  }

  boolean looksAround() {
    return looksAround;
  }

  CharClass classOf(Term.OneOf character) {
    return classes.computeIfAbsent(character, key -> new CharClass(key.source(), key.flags()));
  }

  Node compile(Term term, Node next) {
    if (++nodes > MAX_NODES) {
      throw Parser.unsupported("over " + MAX_NODES + " steps");
    }
    if (term instanceof Term.Text literal) {
      return new Node.Text(literal.text().getBytes(UTF_8), next);
    } else if (term instanceof Term.OneOf character) {
      return new Node.Run(classOf(character), 1, 1, Mode.GREEDY, next);
    } else if (term instanceof Term.Sequence sequence) {
      Node rest = next;
      for (int i = sequence.terms().size() - 1; i >= 0; i--) {
        rest = compile(sequence.terms().get(i), rest);
      }
      return rest;
    } else if (term instanceof Term.Alternatives choice) {
      return new Node.Choice(
          choice.terms().stream().map(option -> compile(option, next)).toArray(Node[]::new));
    } else if (term instanceof Term.Group group) {
      return group(group, next);
    } else if (term instanceof Term.Repeat repeat) {
      return repeat(repeat, next);
    } else if (term instanceof Term.Look look) {
      return look(look, next);
    }
    hasWordBoundary |= term == Anchor.WORD_BOUNDARY || term == Anchor.NO_WORD_BOUNDARY;
    return new Node.Anchored((Anchor) term, next);
  }

  private Node group(Term.Group group, Node next) {
    if (!wantedGroups.contains(group.number())) {
      return compile(group.body(), next);
    }
    if (repetitions > 0) {
      // Java keeps what such a group took on a way that it then gave up.
      throw Parser.unsupported("a wanted group within a repetition or a lookaround");
    }
    int slot = 2 * group.number();
    return new Node.Capture(slot, compile(group.body(), new Node.Capture(slot + 1, next)));
  }

  private Node repeat(Term.Repeat repeat, Node next) {
    if (repeat.body() instanceof Term.OneOf character) {
      return new Node.Run(classOf(character), repeat.least(), repeat.most(), repeat.mode(), next);
    }
    if (repeat.least() == 0 && repeat.most() == 1) {
      return optional(compile(repeat.body(), next), next, repeat.mode());
    }
    repetitions++;
    Node rest = next;
    if (repeat.most() == Term.UNBOUNDED) {
      // The body takes a character, so how it starts does not depend on what follows it.
      Node.Choice loop = optional(compile(repeat.body(), next), next, repeat.mode());
      loop.options[repeat.mode() == Mode.LAZY ? 1 : 0] = compile(repeat.body(), loop);
      rest = loop;
    } else {
      for (int count = repeat.least(); count < repeat.most(); count++) {
        rest = optional(compile(repeat.body(), rest), next, repeat.mode());
      }
    }
    for (int count = 0; count < repeat.least(); count++) {
      rest = compile(repeat.body(), rest);
    }
    repetitions--;
    return rest;
  }

  private static Node.Choice optional(Node with, Node without, Mode mode) {
    return mode == Mode.LAZY ? new Node.Choice(without, with) : new Node.Choice(with, without);
  }

  private Node look(Term.Look look, Node next) {
    long back = look.isBehind() ? Term.length(look.body(), true) : 0;
    if (look.isBehind() && back != Term.length(look.body(), false)) {
      throw Parser.unsupported("a lookbehind of no fixed length");
    }
    looksAround = true;
    repetitions++;
    Node body = compile(look.body(), new Node.Accept());
    repetitions--;
    return new Node.Look(body, (int) back, look.isNegative(), next);
  }
}
