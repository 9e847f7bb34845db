package dev.bellows.translate;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.kernel.Constants;
import dev.bellows.kernel.Kernel;
import dev.bellows.kernel.regex.Regex;
import dev.bellows.kernel.regex.RegexKernels;
import dev.bellows.kernel.regex.RegexReplace;
import dev.bellows.kernel.regex.Splitter;
import dev.bellows.kernel.regex.Splitter.Missing;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.spark.sql.catalyst.expressions.ElementAt;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.RLike;
import org.apache.spark.sql.catalyst.expressions.RegExpExtract;
import org.apache.spark.sql.catalyst.expressions.RegExpExtractAll;
import org.apache.spark.sql.catalyst.expressions.RegExpInStr;
import org.apache.spark.sql.catalyst.expressions.RegExpReplace;
import org.apache.spark.sql.catalyst.expressions.StringSplit;
import org.apache.spark.sql.catalyst.expressions.StringSplitSQL;

/** Regular expressions, and splitting. */
final class RegexFunctions {
  /** Beyond this, a query tends to want many parts, and one split for all of them is cheaper. */
  private static final int MAX_DIRECT_PART = 4;

  private static final String PATTERNS =
      "{'a';',';'(\\\\d+)';'\\\\s*';'(.)';'^(\\\\w)';'([^a-z])$';'(a)|(b)';'(?i)(A.?)';'(\\\\pL+?) '"
          + ";'\\\\b(\\\\w)';'(?<=a)(.)';'(a|,)+';'(é|😀)';'(.)\\\\1';'(';$string}";

  private RegexFunctions() {}

  static void addTo(FunctionEntries table) {
    table
        .add(RLike.class)
        .kernel(call -> RegexKernels.matches(pattern(call)))
        .cannotFailIf(RegexFunctions::isPlainSearch)
        .signature("bool: $string RLIKE " + PATTERNS)
        .example("url RLIKE 'utm_source=[a-z]+$'", "s RLIKE '(?i)(error|warn).*\\\\d'");
    table
        .add(RegExpExtract.class)
        .named("regexp_extract", "regexp_substr")
        .kernel(call -> RegexKernels.extract(pattern(call), group(call.idx())))
        .signature(
            "string: regexp_extract($string, " + PATTERNS + ", {0;0;1})",
            "string: regexp_substr($string, " + PATTERNS + ")")
        .example(
            "regexp_extract(url, '^https?://([^/]+)/', 1)",
            "regexp_extract(s, '(\\\\w+)@(\\\\w+)\\\\.com', 2)");
    table
        .add(RegExpExtractAll.class)
        .named("regexp_extract_all", "regexp_count")
        .kernel(call -> RegexKernels.extractAll(pattern(call), group(call.idx())))
        .signature(
            "strings: regexp_extract_all($string, " + PATTERNS + ", {0;0;1})",
            "int: regexp_count($string, " + PATTERNS + ")")
        .example("regexp_extract_all(s, '([a-z]+)', 1)");
    table
        .add(RegExpInStr.class)
        .kernel(call -> RegexKernels.position(pattern(call)))
        .signature("int: regexp_instr($string, " + PATTERNS + ")")
        .example("regexp_instr(url, '[?#]')");
    table
        .add(RegExpReplace.class)
        .kernel(RegexFunctions::replace)
        .signature(
            "string: regexp_replace($string, "
                + PATTERNS
                + ", {'';'<$0>';'$1$1';'\\\\$';'é'}{;;, 2})")
        .example("regexp_replace(s, '\\\\s+', '_')", "regexp_replace(url, '\\\\?.*', '')");
    table
        .add(StringSplit.class)
        .kernel(call -> splitter(call).all())
        .signature("strings: split($string, " + PATTERNS + "{;;, 1;, 2;, 0})")
        .example("split(s, ' ')", "split(url, '[/?&]')");
    table
        .add(GetArrayItem.class)
        .named("split")
        .when(get -> get.child() instanceof StringSplit && isNearStart(get.ordinal(), 0))
        .withFirstArgument()
        .kernel(
            get ->
                splitter(get.child())
                    .one(
                        position(get.ordinal()) + 1,
                        get.failOnError() ? Missing.ERROR : Missing.NULL))
        .signature("string: split($string, {',';' ';'\\\\d'})[{0;0;1;5}]")
        .example("split(url, '/')[2]");
    table
        .add(ElementAt.class)
        .named("split_part")
        .when(
            get ->
                get.left() instanceof StringSplitSQL
                    || (get.left() instanceof StringSplit && isNearStart(get.right(), -1)))
        .withFirstArgument()
        .kernel(RegexFunctions::element)
        .signature(
            "string: split_part($string, {$string;' ';',';'a';''}, {$int;1;2;-1})",
            "string: {element_at;try_element_at}(split($string, {',';' '}), {1;2;-1})")
        .example("split_part(url, '/', 3)");
  }

  private static String pattern(Expression call) {
    return Constants.text(call.children().apply(1), "a regular expression that is not a constant");
  }

  private static int group(Expression index) {
    return Constants.integer(index, "a group's number that is not a constant");
  }

  private static int position(Expression index) {
    return Constants.integer(index, "a part's position that is not a constant");
  }

  /** Java recurses for each repetition of a group, and can overflow its stack. */
  private static boolean isPlainSearch(RLike call) {
    try {
      return !Pattern.compile(pattern(call)).pattern().matches("(?s).*(\\)|\\\\[RX1-9k])[*+{].*");
    } catch (UnsupportedPlanException | PatternSyntaxException e) {
      return false;
    }
  }

  private static Kernel replace(RegExpReplace call) {
    String reason = "regexp_replace from a position other than 1";
    if (Constants.integer(call.pos(), reason) != 1) {
      throw new UnsupportedPlanException(reason);
    }
    return new RegexReplace(
        pattern(call), Constants.text(call.rep(), "a replacement that is not a constant"));
  }

  private static boolean isNearStart(Expression position, int least) {
    return position instanceof Literal literal
        && literal.value() instanceof Integer number
        && number >= least
        && number <= MAX_DIRECT_PART;
  }

  private static Kernel element(ElementAt get) {
    int position = position(get.right());
    if (position == 0) {
      throw new UnsupportedPlanException("the part at position 0");
    }
    Missing missing = get.failOnError() ? Missing.ERROR : Missing.NULL;
    // Only split_part has a default.
    return splitter(get.left())
        .one(position, get.defaultValueOutOfBound().isDefined() ? Missing.EMPTY : missing);
  }

  private static Splitter splitter(Expression call) {
    String delimiter =
        Constants.text(call.children().apply(1), "a delimiter that is not a constant");
    if (delimiter.isEmpty()) {
      throw new UnsupportedPlanException("an empty delimiter");
    }
    return call instanceof StringSplit split
        ? new Splitter(
            Regex.of(delimiter, Set.of()),
            Constants.integer(split.limit(), "a limit of parts that is not a constant"))
        : new Splitter(Regex.literal(delimiter), 0);
  }
}
