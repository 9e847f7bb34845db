package dev.bellows.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.lake.table.FileRows;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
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
        "{b: boolean, i: int, f: float, d: double, small: 'decimal(5,2)', middle: 'decimal(15,2)', wide: 'decimal(30,2)', day: date, t: time, at: timestamptz, local: timestamp(millis), s: string, u: uuid, bytes: binary, lists: [[int]], m: map<long>, place: {tags: [string]}}");
    send(
        "{'b': true, 'i': -2.0, 'f': 1.5, 'd': 3, 'small': -1.5, 'middle': '12.30', 'wide': -1e20, 'day': '2024-02-29', 't': '23:59:01.5', 'at': '1969-12-31 23:30:00.000001-01:00', 'local': 86400001, 's': 'é😀', 'u': 'f0000000-0000-0000-0000-000000000001', 'bytes': 'aGk='}");
    send(
        "{'S': {'raw': [1.10, null]}, 'lists': [[1, null], [], null], 'm': {'a': 1, 'b': null}, 'place': {'tags': []}}");
    send("{'lists': [], 'm': {}, 'place': {}, 'unknown': null}");

    site.catchUp();

    assertThat(values())
        .containsExactly(
            "b=true i=-2 f=1.5 d=3.0 small=-1.50 middle=12.30 wide=-100000000000000000000.00 day=2024-02-29 t=23:59:01.500 at=1970-01-01T00:30:00.000001Z local=1970-01-02T00:00:00.001 s=é😀 u=f0000000-0000-0000-0000-000000000001 bytes=hi",
            "s={\"raw\":[1.10,null]} lists=[[1, null], [], null] m={a=1, b=null} place=Record([])",
            "lists=[] m={} place=Record(null)");
  }

  @Test
  void givesFilesTheBoundsThatQueriesPruneBy() throws Exception {
    site.set("columns", "{at: timestamptz, n: 'decimal(30,0)', s: string}")
        .set("parallelism", "1")
        .set("commit-interval", "1h")
        .set("table-properties", "{write.parquet.page-row-limit: 700}");
    Random random = new Random(5);
    for (int i = 0; i < 3000; i++) {
      send(
          "{'n': %d, 's': '%s'}"
              .formatted(random.nextLong(), i % 5 == 0 ? "é" + i % 7 : "a" + i / 40));
    }

    site.catchUp();

    DataFile file =
        site.table().newScan().includeColumnStats().planFiles().iterator().next().file();
    for (String name : List.of("n", "s")) {
      Types.NestedField column = site.table().schema().findField(name);
      List<Object> sorted =
          site.rows().stream()
              .map(row -> row.getField(name))
              .sorted(Comparators.<Object>forType(column.type().asPrimitiveType()))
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
    send("{'HEAT': 'warm', 'late': 1}");

    site.catchUp();

    assertThat(values())
        .containsExactly(
            "count=1 heat=21.0",
            "count=5000000000 heat=21.5 items=[Record(a, null), Record(null, 2)] a.b=true",
            "_rescued={heat=\"warm\"} late=1");
  }

  @Test
  void rejectsOrIgnoresNewFieldsIfToldTo() throws Exception {
    send("{'id': 1, 'extra': 1}");
    send("{'id': 'one'}");
    send("{'id': 1, 'extra': []}");
    site.set("schema-changes", "reject").catchUp();
    send("{'id': 2, 'extra': {'a': [1]}}");
    send("{'id': 2.5}");
    send("[3]");
    site.set("schema-changes", "ignore").catchUp();

    assertThat(reasons())
        .containsExactly(
            "extra: the table has no such column", "id: expected long, found '\"one\"'");
    assertThat(values())
        .containsExactly(
            "id=1 _rescued={extra=[]}", "id=2", "_rescued={id=2.5}", "_rescued={kafka_value=[3]}");
    assertThat(site.table().schema().findField("extra")).isNull();
  }

  @Test
  void makesADeadLetterOfEachRecordThatItCannotParse() throws Exception {
    site.set("limits", "{record-size: 64KB, depth: 5}");
    Map<String, String> bad = new LinkedHashMap<>();
    bad.put("", "not JSON: the record is empty");
    bad.put("{'id': 1", "not JSON: Unexpected end-of-input");
    bad.put("{'new': [1, ", "not JSON: Unexpected end-of-input");
    bad.put("{'id': 1} {}", "not JSON: more follows the first value");
    bad.put("{'a': " + "[".repeat(20_000), "past a limit: Document nesting depth");
    bad.put("{'a': '" + "x".repeat(70_000) + "'}", "past a limit: 70009 bytes");
    bad.keySet().forEach(this::send);
    site.send(0, new byte[] {'{', '"', 'i', 'd', (byte) 0xff, '"', ':', '1', '}'});
    site.produce(2);

    site.catchUp();

    site.assertEachRecordOnce();
    assertThat(reasons())
        .zipSatisfy(
            Stream.concat(bad.values().stream(), Stream.of("not JSON: Invalid UTF-8")).toList(),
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
  void putsEachRowInItsOwnPartition() throws Exception {
    site.set("columns", "{at: timestamptz, p: {n: long}}").set("partition-by", "[hour(at), p.n]");
    for (String time : List.of("08:00", "08:59:59.999999", "09:00", "08:30")) {
      send("{'at': '2026-01-31T" + time + "'}");
    }
    send("{'at': '2026-01-31T08:30', 'p': {'n': 1}}");
    send("{'at': '1969-12-31T23:30'}");
    send("{'at': '1970-01-01T00:30'}");
    send("{}");

    site.set("commit-interval", "1h").catchUp();

    assertThat(FileRows.files(site.table()))
        .map(
            task ->
                site.table().spec().partitionToPath(task.partition())
                    + " "
                    + task.file().recordCount())
        .containsExactlyInAnyOrder(
            "at_hour=2026-01-31-08/p.n=null 3",
            "at_hour=2026-01-31-09/p.n=null 1",
            "at_hour=2026-01-31-08/p.n=1 1",
            "at_hour=1969-12-31-23/p.n=null 1",
            "at_hour=1970-01-01-00/p.n=null 1",
            "at_hour=null/p.n=null 1");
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

    assertThat(reasons()).singleElement().asString().startsWith("past a limit");
  }
}
