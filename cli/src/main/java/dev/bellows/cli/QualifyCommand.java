package dev.bellows.cli;

import dev.bellows.insight.page.HtmlWriter;
import dev.bellows.insight.page.TextWriter;
import dev.bellows.insight.qualify.Qualifier;
import dev.bellows.insight.qualify.Support;
import dev.bellows.insight.report.Json;
import dev.bellows.insight.report.QualifyReport;
import dev.bellows.translate.SupportedNames;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "qualify",
    sortOptions = false,
    description = "Rank applications by what Bellows would save, from their logs on plain Spark.")
final class QualifyCommand extends LogCommand {
  enum Format {
    TEXT,
    JSON,
    CSV,
    HTML
  }

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), json, csv, or html for one self-contained page.")
  Format format = Format.TEXT;

  @Override
  public Integer call() throws IOException {
    Support support = SupportedNames.support();
    QualifyReport report =
        new QualifyReport(read(locations, application -> Qualifier.qualify(application, support)));
    switch (format) {
      case TEXT -> out().print(TextWriter.write(report.blocks()));
      case JSON -> Json.write(Json.report(report.json(), skipped), out());
      case CSV -> out().print(report.csv());
      case HTML -> out().print(HtmlWriter.page("What Bellows would save", report.blocks()));
    }
    return ExitCode.OK;
  }
}
