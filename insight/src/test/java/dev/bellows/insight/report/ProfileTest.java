package dev.bellows.insight.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.insight.Run;
import dev.bellows.insight.Run.Step;
import dev.bellows.insight.model.Application;
import dev.bellows.insight.page.Block;
import dev.bellows.insight.page.HtmlWriter;
import dev.bellows.insight.page.TextWriter;
import dev.bellows.insight.text.Escape;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileTest {
  private static final String MARKUP =
      "<img src=x onerror=\"alert(1)\">\033[2J\u009b\u202e password=hunter2";

  @TempDir Path folder;

  @Test
  void textFromALogStaysTextAndKeepsNoSecret() throws IOException {
    Application application =
        new Run(1, 2, "<b>key=" + MARKUP)
            .job(MARKUP, Step.of(10).failing(MARKUP).then(Step.of(10).times(2)))
            .read(folder);
    List<Block> blocks = new ArrayList<>(Profile.summary(application));
    blocks.addAll(Profile.appendices(application));
    StringWriter json = new StringWriter();
    Json.write(ProfileJson.of(application), new PrintWriter(json));
    String html = HtmlWriter.page(MARKUP.substring(0, 30), blocks);

    assertThat(html).contains("&lt;img src=x", "&lt;b&gt;key").doesNotContain("<img", "<b>key");
    assertThat(List.of(html, TextWriter.write(blocks), json.toString()))
        .allSatisfy(
            text ->
                assertThat(text)
                    .contains("onerror")
                    .doesNotContain("\033", "\u009b", "\u202e", "hunter2"));
  }

  @Test
  void anApplicationThatDidNothingHasAReport() throws IOException {
    assertThat(TextWriter.write(Profile.summary(new Run(0, 0).read(folder))))
        .contains("Total time: 0 ms", "None.");
  }

  @Test
  void csvKeepsASpreadsheetFromRunningText() {
    assertThat(Escape.csv("=SUM(\"a\",\n1)")).isEqualTo("\"'=SUM(\"\"a\"\", 1)\"");
  }
}
