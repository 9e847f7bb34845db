package dev.bellows.translate;

import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.kernel.Kernel;
import dev.bellows.kernel.text.Builders;
import dev.bellows.kernel.text.CharacterMap;
import dev.bellows.kernel.text.JoinWithSeparator;
import dev.bellows.kernel.text.Slices;
import dev.bellows.kernel.text.TextMeasures;
import dev.bellows.kernel.text.UrlPart;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Ascii;
import org.apache.spark.sql.catalyst.expressions.BitLength;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.ConcatWs;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.Empty2Null;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InitCap;
import org.apache.spark.sql.catalyst.expressions.Length;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.OctetLength;
import org.apache.spark.sql.catalyst.expressions.ParseUrl;
import org.apache.spark.sql.catalyst.expressions.Reverse;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.StringInstr;
import org.apache.spark.sql.catalyst.expressions.StringLPad;
import org.apache.spark.sql.catalyst.expressions.StringLocate;
import org.apache.spark.sql.catalyst.expressions.StringRPad;
import org.apache.spark.sql.catalyst.expressions.StringRepeat;
import org.apache.spark.sql.catalyst.expressions.StringReplace;
import org.apache.spark.sql.catalyst.expressions.StringTranslate;
import org.apache.spark.sql.catalyst.expressions.StringTrim;
import org.apache.spark.sql.catalyst.expressions.StringTrimLeft;
import org.apache.spark.sql.catalyst.expressions.StringTrimRight;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.catalyst.expressions.SubstringIndex;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;

/** Functions of text and binary. */
final class TextFunctions {
  private TextFunctions() {}

  static void addTo(FunctionEntries table) {
    addTests(table);
    addMeasures(table);
    addSlices(table);
    addCharacterMaps(table);
    addBuilders(table);
    addUrls(table);
  }

  private static void addTests(FunctionEntries table) {
    table
        .add(StartsWith.class)
        .direct(ScalarFunction.STARTS_WITH)
        .cannotFail()
        .signature("bool: startswith($string, $string)")
        .example("startswith(url, 'https')");
    table
        .add(EndsWith.class)
        .direct(ScalarFunction.ENDS_WITH)
        .cannotFail()
        .signature("bool: endswith($string, $string)")
        .example("endswith(url, 'mail')");
    table
        .add(Contains.class)
        .direct(ScalarFunction.CONTAINS)
        .cannotFail()
        .signature("bool: contains($string, $string)")
        .example("contains(s, 'error')");
    table
        .add(Like.class)
        .engine(Strings::like)
        .cannotFailIf(like -> like.right().foldable())
        .signature("bool: $string LIKE {'a!%%';'%!_%';'!!'} ESCAPE '!'")
        .example("s LIKE '%a%e_r%'");
  }

  private static void addMeasures(FunctionEntries table) {
    table
        .add(Length.class)
        .when(call -> call.child().dataType() instanceof BinaryType)
        .kernel(call -> TextMeasures.length(1))
        .cannotFail()
        .signature("int: length($binary)");
    table
        .add(Length.class)
        .engine((call, scope) -> Strings.ofText(call, ScalarFunction.LENGTH, scope))
        .cannotFail()
        .signature("int: length($string)")
        .example("length(s)");
    table
        .add(OctetLength.class)
        .engine((call, scope) -> Strings.ofText(call, ScalarFunction.OCTET_LENGTH, scope))
        .kernel(call -> TextMeasures.length(1))
        .cannotFail()
        .signature("int: octet_length({$string;$binary})")
        .example("octet_length(s)");
    table
        .add(BitLength.class)
        .kernel(call -> TextMeasures.length(Byte.SIZE))
        .cannotFail()
        .signature("int: bit_length({$string;$binary})");
    table
        .add(Ascii.class)
        .kernel(call -> TextMeasures::firstCodePoint)
        .cannotFail()
        .signature("int: ascii($string)")
        .example("ascii(s)");
    table
        .add(StringInstr.class)
        .kernel(call -> TextMeasures::instr)
        .cannotFail()
        .signature("int: instr($string, $string)")
        .example("instr(url, '?')");
    table
        .add(StringLocate.class)
        .kernel(call -> TextMeasures.locate())
        .cannotFail()
        .signature("int: locate($string, $string{;, $int})")
        .example("locate('com', s, 3)");
  }

  private static void addSlices(FunctionEntries table) {
    table
        .add(Substring.class)
        .named("substring", "substr", "left", "right")
        .engine(Strings::substring)
        .kernel(call -> ofText(call, Slices::substring))
        .cannotFail()
        .signature("string: {left;right}($string, $int)", "string: substr($string, $int{;, $int})")
        .example("substring(s, 3, 8)", "substring(s, n, 8)", "right(s, 4)");
    table
        .add(SubstringIndex.class)
        .kernel(call -> Slices::substringIndex)
        .signature("string: substring_index($string, {$string;' ';','}, $int % 99)")
        .example("substring_index(url, '/', 3)", "substring_index(s, ' ', -1)");
    table
        .add(StringTrim.class)
        .engine((call, scope) -> Strings.trim(call, true, true, scope))
        .kernel(call -> Slices.trim(true, true))
        .cannotFail()
        .signature("string: trim({;BOTH $string FROM }$string)")
        .example("trim(s)", "trim(BOTH 'ae ' FROM s)");
    table
        .add(StringTrimLeft.class)
        .engine((call, scope) -> Strings.trim(call, true, false, scope))
        .kernel(call -> Slices.trim(true, false))
        .cannotFail()
        .signature("string: {ltrim(;trim(LEADING $string FROM }$string)");
    table
        .add(StringTrimRight.class)
        .engine((call, scope) -> Strings.trim(call, false, true, scope))
        .kernel(call -> Slices.trim(false, true))
        .cannotFail()
        .signature("string: {rtrim(;trim(TRAILING $string FROM }$string)");
    table.add(Empty2Null.class).engine(Strings::nullIfEmpty).cannotFail();
    table
        .add(Cast.class)
        .when(TextFunctions::passesBytesThroughText)
        .engine(
            (cast, scope) -> {
              throw new UnsupportedPlanException("a cast of bytes to text and back");
            });
    table
        .add(Cast.class)
        .when(TextFunctions::isBetweenTextAndBinary)
        .kernel(cast -> Slices::whole)
        .cannotFailIf(cast -> cast.dataType() instanceof BinaryType)
        .signature("binary: CAST($string AS BINARY)", "string: CAST($binary AS STRING)");
  }

  private static void addCharacterMaps(FunctionEntries table) {
    table
        .add(Upper.class)
        .kernel(CharacterMap::upperOrLower)
        .cannotFail()
        .signature("string: upper($string)")
        .example("upper(s)");
    table
        .add(Lower.class)
        .kernel(CharacterMap::upperOrLower)
        .cannotFail()
        .signature("string: lower($string)")
        .example("lower(url)");
    table
        .add(InitCap.class)
        .kernel(CharacterMap::initCap)
        .cannotFail()
        .signature("string: initcap($string)")
        .example("initcap(s)");
    table
        .add(StringTranslate.class)
        .kernel(CharacterMap::translate)
        .cannotFail()
        .signature("string: translate($string, {'aab';'é😀 ';$string}, {'';'x';'日1'})")
        .example("translate(s, 'aeiouü', 'AEIOU')");
  }

  private static void addBuilders(FunctionEntries table) {
    table
        .add(Concat.class)
        .when(call -> call.dataType() instanceof StringType)
        .engine((call, scope) -> Strings.ofText(call, ScalarFunction.CONCAT, scope))
        .cannotFail()
        .signature("string: concat($string, $string, {$string;$number})")
        .example("concat(s, '-', t)");
    table
        .add(ConcatWs.class)
        .engine(Strings::concatWithSeparator)
        .kernel(call -> new JoinWithSeparator())
        .cannotFail()
        .signature("string: concat_ws({$string;'-'}, $string, {$string;$strings})")
        .example("concat_ws('|', s, t, url)", "concat_ws(',', strings)");
    table
        .add(StringReplace.class)
        .kernel(call -> Builders.replace())
        .cannotFail()
        .signature("string: replace($string, $string{;, $string})")
        .example("replace(s, ' ', '_')", "replace(url, 'www.', '')");
    table
        .add(StringLPad.class)
        .kernel(call -> Builders.pad(true))
        .signature("string: lpad($string, $int % 19{;, $string})")
        .example("lpad(numeral, 12, '0')");
    table
        .add(StringRPad.class)
        .kernel(call -> Builders.pad(false))
        .signature("string: rpad($string, $int % 19{;, $string})")
        .example("rpad(s, 40, '.')");
    table
        .add(StringRepeat.class)
        .kernel(call -> Builders::repeat)
        .signature("string: repeat($string, $int % 9)")
        .example("repeat(t, 3)");
    table
        .add(Reverse.class)
        .when(call -> call.dataType() instanceof StringType)
        .kernel(call -> Builders::reverse)
        .cannotFail()
        .signature("string: reverse($string)")
        .example("reverse(s)");
  }

  private static void addUrls(FunctionEntries table) {
    table
        .addInvoke("org.apache.spark.sql.catalyst.expressions.url.ParseUrlEvaluator", "evaluate")
        .named("parse_url", "try_parse_url")
        .kernel(call -> new UrlPart(KernelCalls.arguments(call)))
        .signature(
            "string: {parse_url;try_parse_url}($url, {'HOST';'PATH';'QUERY';'QUERY', 'q';'REF'"
                + ";'PROTOCOL';'FILE';'AUTHORITY';'USERINFO'})")
        .example("parse_url(url, 'HOST')", "parse_url(url, 'QUERY', 'utm_source')");
    // Spark 3.5 has no evaluator for it.
    table.add(ParseUrl.class).kernel(call -> new UrlPart(KernelCalls.arguments(call)));
  }

  /** The text between two such casts need not be valid, and the engine would refuse it. */
  private static boolean passesBytesThroughText(Cast cast) {
    return cast.dataType() instanceof BinaryType
        && cast.child() instanceof Cast text
        && text.child().dataType().existsRecursively(BinaryType.class::isInstance);
  }

  private static boolean isBetweenTextAndBinary(Cast cast) {
    return Set.copyOf(List.of(cast.child().dataType(), cast.dataType()))
        .equals(Set.of(DataTypes.StringType, DataTypes.BinaryType));
  }

  private static Kernel ofText(Expression call, Kernel kernel) {
    if (!(call.dataType() instanceof StringType)) {
      throw new UnsupportedPlanException(call.prettyName() + " of anything but text");
    }
    return kernel;
  }
}
