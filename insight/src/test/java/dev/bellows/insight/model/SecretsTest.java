package dev.bellows.insight.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.insight.Run;
import dev.bellows.insight.Run.Step;
import dev.bellows.insight.page.Block;
import dev.bellows.insight.page.HtmlWriter;
import dev.bellows.insight.page.TextWriter;
import dev.bellows.insight.report.Profile;
import dev.bellows.insight.report.ProfileJson;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select aes_decrypt(x, 'hunter2') from t",
        "select aes_decrypt(x, \"hunter2\"), 'a', r'b\\', 'hunter2'",
        "select 'it''s hunter2', 'it\\' hunter2'",
        "select `a'b`, '$hunter2' from t",
        "-- the users' table\nselect 'hunter2' /* was hunter2 */ -- or hunter2",
        "select 'a\nhunter2",
        "select 1 --was hunter2\nfrom t /*or hunter2*/",
        "SET spark.mine.code=hunter2",
        "-- first\nset hivevar:code = a hunter2",
        "create function f() as $$ return hunter2 $$",
        "create user ann IDENTIFIED BY'hunter2'",
        "create user ann identified by hunter2",
        "The value 'ann's hunter2' of the type \"STRING\" cannot be cast",
        "no column `aes_decrypt(x, hunter2, GCM, DEFAULT, )` in 't'",
        "For input string: \"hunter2\"",
        "401 for Authorization: Bearer hunter2",
        "sent bearer hunter2",
        "the key hunter2aB3dE5gH7jK9mN was refused",
        "refused eyJhbGciOiJI.hunter2.c2ln",
        "POST https://hooks.example/services/T0/B0/hunter2 failed",
        "GET https://api.example?code=hunter2",
        "https://hooks.example/a@hunter2/b",
        "jdbc:sqlserver://db;pw=hunter2",
        "jdbc:oracle:thin:ann/hunter2@db",
        "s3a://ann:hun/hunter2@bucket/file",
        "abfss://data@store.example/file?sv=hunter2"
      })
  void noReportShows(String text) throws IOException {
    Application application =
        new Run(1, 2, "spark.app.name=" + text, "spark.mine=" + text)
            .job(text, Step.of(10).failing(text).then(Step.of(10).times(2)))
            .query(text, List.of("Filter"), Map.of(), Step.of(10).times(1))
            .read(folder);
    List<Block> blocks = new ArrayList<>(Profile.summary(application));
    blocks.addAll(Profile.appendices(application));

    assertThat(
            List.of(
                application.toString(),
                HtmlWriter.page("", blocks),
                TextWriter.write(blocks),
                ProfileJson.of(application).toString()))
        .allSatisfy(report -> assertThat(report).contains("(hidden)").doesNotContain("hunter2"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "count at Job.scala:12",
        "SET spark.sql.shuffle.partitions = 200",
        "update t set a = b",
        "$anonfun$withThreadLocalCaptured$1 at FutureTask.java:264",
        "select /*+ broadcast(b) */ count(*) from a join b using (id)",
        "Iceberg's type variant, which Spark's reader doesn't know",
        "org.apache.hadoop.fs.s3a.AWSS3IOException: s3a://bucket/day=1/*/part-0.parquet",
        "cannot be cast to \"BIGINT\"",
        "id = 0b7e6c2a-1f4d-4e8a-9c3b-5d2f7a9e1c44 batch = 3"
      })
  void showsWhole(String text) {
    assertThat(Secrets.excerpt(text)).isEqualTo(text);
  }

  @Test
  void keepsTheSqlAroundItsLiterals() {
    assertThat(
            Secrets.excerpt(
                "select aes_decrypt(a, 'x'), '' from t where u = 'https://h/p' -- why\nlimit 3"))
        .isEqualTo(
            "select aes_decrypt(a, '(hidden)'), '' from t where u = '(hidden)' --(hidden) limit 3");
    assertThat(Secrets.excerpt("no answer from https://ann:pw@hooks.example:8443/a/b today"))
        .isEqualTo("no answer from https://(hidden)@hooks.example:8443/(hidden) today");
  }

  @Test
  void showsOnlyTheSettingsThatAreKnownToBeSafe() throws IOException {
    Application application =
        new Run(
                1,
                1,
                "spark.master=k8s://https://cluster:6443",
                "spark.executor.memory=4g",
                "spark.sql.session.timeZone=Europe/Rome",
                "spark.mine.enabled=true",
                "spark.driver.extraJavaOptions=-Xss4m -XX:+UseG1GC -Dhook=abc -javaagent:a.jar=abc",
                "spark.mine.code=123456",
                "spark.executorEnv.CODE=123456",
                "spark.sql.catalog.lake.header.X-Auth=123456",
                "spark.sql.mine=abc")
            .read(folder);

    assertThat(application.settings())
        .containsExactlyInAnyOrderEntriesOf(
            Map.of(
                "spark.master", "k8s://https://cluster:6443",
                "spark.executor.memory", "4g",
                "spark.sql.session.timeZone", "Europe/Rome",
                "spark.mine.enabled", "true",
                "spark.driver.extraJavaOptions", "-Xss4m -XX:+UseG1GC -Dhook=(hidden) (hidden)",
                "spark.mine.code", "(hidden)",
                "spark.executorEnv.CODE", "(hidden)",
                "spark.sql.catalog.lake.header.X-Auth", "(hidden)",
                "spark.sql.mine", "(hidden)"));
  }
}
