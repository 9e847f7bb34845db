package dev.bellows.lake;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class JsonTest extends SiteTest {
  @Test
  void writesEveryType() throws Exception {
    site.set(
        "columns",
        "{b: boolean, i: int, f: float, d: double, small: 'decimal(5,2)', middle: 'decimal(15,2)', wide: 'decimal(30,2)', day: date, t: time, at: timestamptz, local: timestamp, s: string, u: uuid, bytes: binary, lists: [[int]], m: map<long>, place: {tags: [string]}}");
    send(
        "{'b': true, 'i': -2.0, 'f': 1.5, 'd': 3, 'small': -1.5, 'middle': '12.30', 'wide': -1e20, 'day': '2024-02-29', 't': '23:59:01.5', 'at': '1969-12-31 23:30:00.000001-01:00', 'local': 86400001, 's': 'é😀', 'u': 'f0000000-0000-0000-0000-000000000001', 'bytes': 'aGk='}");
    send(
        "{'S': {'raw': [1.10, null]}, 'lists': [[1, null], [], null], 'm': {'a': 1, 'b': null}, 'place': {'tags': []}}");
    send("{'lists': [], 'm': {}, 'place': {}, 'unknown': [null, {}]}");

    site.catchUp();

    assertThat(values())
        .containsExactly(
            "b=true i=-2 f=1.5 d=3.0 small=-1.50 middle=12.30 wide=-100000000000000000000.00 day=2024-02-29 t=23:59:01.500 at=1970-01-01T00:30:00.000001Z local=1970-01-02T00:00:00.001 s=é😀 u=f0000000-0000-0000-0000-000000000001 bytes=hi",
            "s={\"raw\":[1.10,null]} lists=[[1, null], [], null] m={a=1, b=null} place=Record([])",
            "lists=[] m={} place=Record(null)");
  }

  @Test
  void givesFilesTheBoundsThatQueriesPruneBy() throws Exception {
    site.set("columns", "{at: timestamptz, n: 'decimal(30,0)', s: string, u: uuid}")
        .set("parallelism", "1")
        .set("commit-interval", "1h")
        .set("table-properties", "{write.parquet.page-row-limit: 700}");
    Random random = new Random(5);
    for (int i = 0; i < 3000; i++) {
      send(
          "{'n': %d, 's': '%s', 'u': '%s'}"
              .formatted(
                  random.nextLong(),
                  i % 5 == 0 ? "é" + i % 7 : "a" + i / 40,
                  new UUID(random.nextLong(), i)));
    }

    site.catchUp();

    DataFile file =
        site.table().newScan().includeColumnStats().planFiles().iterator().next().file();
    for (String name : List.of("n", "s", "u")) {
      Types.NestedField column = site.table().schema().findField(name);
      List<Object> sorted =
          site.rows().stream()
              .map(row -> row.getField(name))
              .sorted(
                  name.equals("u")
                      ? Comparator.comparing(Object::toString)
                      : Comparators.<Object>forType(column.type().asPrimitiveType()))
              .toList();
      assertThat(sorted).hasSize(3000);
      assertThat(
              Conversions.<Object>fromByteBuffer(
                  column.type(), file.lowerBounds().get(column.fieldId())))
          .hasToString(sorted.get(0).toString());
      assertThat(
              Conversions.<Object>fromByteBuffer(
                  column.type(), file.upperBounds().get(column.fieldId())))
          .hasToString(sorted.get(2999).toString());
    }
  }

  @Test
  void infersColumnsAndWidensThem() throws Exception {
    site.set("columns", "{count: int}").set("partition-by", null);
    send("{'count': 1, 'heat': 21}");
    send("{'count': 5000000000, 'heat': 21.5, 'items': [{'sku': 'a'}, {'n': 2}], 'a.b': true}");
    send("{'HEAT': 'warm', 'never': 1}");

    site.catchUp();

    assertThat(values())
        .containsExactly(
            "count=1 heat=21.0",
            "count=5000000000 heat=21.5 items=[Record(a, null), Record(null, 2)] a.b=true");
    assertThat(reasons()).containsExactly("HEAT: expected a number, found the text 'warm'");
    assertThat(site.table().schema().findField("never")).isNull();
  }

  @Test
  void rejectsOrIgnoresNewFieldsIfToldTo() throws Exception {
    send("{'id': 1, 'extra': 1}");
    site.set("schema-changes", "reject").catchUp();
    send("{'id': 2, 'extra': {'a': [1]}}");
    site.set("schema-changes", "ignore").catchUp();

    assertThat(reasons()).containsExactly("extra: the table has no such column");
    assertThat(values()).containsExactly("id=2");
  }

  @Test
  void makesADeadLetterOfEachRecordThatItCannotTake() throws Exception {
    site.set("limits", "{record-size: 64KB, depth: 5}")
        .set(
            "columns",
            "{id: long, at: timestamptz, price: 'decimal(4,2)', u: uuid, m: map<long>, s: string, items: [{sku: string}]}");
    Map<String, String> bad = new LinkedHashMap<>();
    bad.put("", "expected an object, found nothing");
    bad.put("[1]", "expected an object, found an array");
    bad.put("{'id': 1", "not JSON: Unexpected end-of-input");
    bad.put("{'id': 1} {}", "more follows the JSON object");
    bad.put("{'id': 1.5}", "id: expected a whole number of 64 bits, found 1.5");
    bad.put("{'id': 1, 'ID': 2}", "ID: the field is given twice");
    bad.put("{'at': '2025-02-30T00:00:00Z'}", "at: expected a timestamptz");
    bad.put("{'at': 9000000000000000000}", "at: expected a timestamptz");
    bad.put("{'price': 1e999999999}", "price: 1E+999999999 does not fit decimal(4, 2)");
    bad.put("{'price': 0.001}", "price: 0.001 does not fit");
    bad.put("{'kafka_offset': 1}", "kafka_offset: this name is kept");
    bad.put("{'at': '2025-02-03T00:00:00Z+05:00'}", "at: expected a timestamptz");
    bad.put("{'u': '123456789-1-1-1-1'}", "u: expected a uuid");
    bad.put("{'m': {'a': 1, 'a': 2}}", "m: the key 'a' is given twice");
    bad.put("{'s': 'ab\\ud83d'}", "s: the text has half of a surrogate pair");
    bad.put("{'1': 1, '_1': 2}", "Iceberg cannot tell the name '_1'");
    bad.put("{'ITEMS.sku': 1}", "Iceberg cannot tell the name 'ITEMS.sku'");
    bad.put("{'at_day': 1}", "at_day: this name is that of a partition");
    bad.put("{'" + "n".repeat(256) + "': 1}", "the name of a field has over 255");
    bad.put("{'': 1}", "a field has no name");
    bad.put("{'a': " + "[".repeat(20_000), "past a limit: Document nesting depth");
    bad.put("{'a': '" + "x".repeat(70_000) + "'}", "past a limit: 70009 bytes");
    bad.put(
        IntStream.range(0, 2000)
            .mapToObj(i -> "'f" + i + "': 1")
            .collect(Collectors.joining(",", "{", "}")),
        "the table would have over 1000 fields");
    bad.keySet().forEach(this::send);
    site.send(0, (byte[]) null);
    site.send(0, new byte[] {'{', '"', 'i', 'd', (byte) 0xff, '"', ':', '1', '}'});
    site.produce(2);

    site.catchUp();

    site.assertEachRecordOnce();
    assertThat(reasons())
        .zipSatisfy(
            Stream.concat(
                    bad.values().stream(),
                    Stream.of("the record has no value", "not JSON: Invalid UTF-8"))
                .toList(),
            (reason, start) -> assertThat(reason).startsWith(start));
  }

  @Test
  void readsEachFormOfOffset() throws Exception {
    for (String time :
        List.of(
            "T09:00:00+0100",
            " 06:00:00.000-02",
            "T08:00:00-00:00",
            "T08:00-0000",
            "T08:00",
            "T13:30:00+05:30",
            "T08:00:00.0Z")) {
      send("{'at': '2026-01-31" + time + "'}");
    }
    send("{'at': '2026-01-31'}");

    site.catchUp();

    assertThat(reasons()).isEmpty();
    assertThat(values().stream().distinct())
        .containsExactly("at=2026-01-31T08:00Z", "at=2026-01-31T00:00Z");
  }

  @Test
  void takesAPartitionValueThatIsTooLongForAFolder() throws Exception {
    site.set("columns", "{city: string}").set("partition-by", "city");
    send("{'city': '" + "京".repeat(300) + "'}");

    site.catchUp();

    assertThat(values()).containsExactly("city=" + "京".repeat(300));
  }

  @Test
  void refusesASmallRecordThatWouldFillTheHeap() throws Exception {
    site.set(
        "columns",
        IntStream.range(0, 900)
            .mapToObj(i -> "f" + i + ": int")
            .collect(Collectors.joining(", ", "{at: timestamptz, items: [{", "}]}")));
    send("{'items': [" + "{},".repeat(300_000) + "{}]}");

    site.catchUp();

    assertThat(reasons()).singleElement().asString().startsWith("items: past a limit");
  }

  private void send(String json) {
    site.send(0, json.replace('\'', '"'));
  }
}
