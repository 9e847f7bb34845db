package dev.bellows.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.Bellows;
import dev.bellows.BellowsListener;
import dev.bellows.BellowsPlugin;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.internal.config.ConfigEntry$;
import org.apache.spark.sql.internal.SQLConf;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Keeps the pages of the public names equal to the code, so that none goes or changes unseen.
 * {@code -Dbellows.updateDocs} writes them.
 */
class PublicApiTest {
  private static final Path DOCS = Path.of("..", "docs");
  private static final String MARK = "<!-- PublicApiTest generates the rest. -->\n\n";

  @Test
  void pinsClassesAndCommands() throws IOException {
    assertGenerated(
        "compatibility.md",
        Stream.concat(
                Stream.of(BellowsPlugin.class, BellowsListener.class, Bellows.class)
                    .flatMap(PublicApiTest::members),
                commands(new CommandLine(BellowsCommand.class).getCommandSpec()))
            .collect(joining("\n", "```\n", "\n```\n")));
  }

  @Test
  void pinsSettings() throws IOException, ClassNotFoundException {
    // A class declares its settings to Spark as it loads.
    for (String owner :
        List.of("settings.Settings", "settings.OptimizerSettings", "scaling.ScalingSettings")) {
      Class.forName("dev.bellows." + owner);
    }
    assertGenerated(
        "settings.md",
        ConfigEntry$.MODULE$.knownConfigs().values().stream()
            .filter(setting -> setting.key().startsWith("spark.bellows."))
            .sorted(Comparator.comparing(ConfigEntry::key))
            .map(PublicApiTest::row)
            .collect(
                joining("", "| Setting | Default | `SET` | Meaning |\n|---|---|---|---|\n", "")));
  }

  private static String row(ConfigEntry<?> setting) {
    return "| `%s` | %s | %s | %s |\n"
        .formatted(
            setting.key(),
            setting.defaultValue().isEmpty() || setting.defaultValueString().isEmpty()
                ? "none"
                : "`" + setting.defaultValueString() + "`",
            new SQLConf().isModifiable(setting.key()) ? "yes" : "no",
            setting.doc());
  }

  private static Stream<String> members(Class<?> type) {
    return Stream.<Executable>concat(
            Stream.of(type.getConstructors()), Stream.of(type.getDeclaredMethods()))
        .filter(member -> Modifier.isPublic(member.getModifiers()))
        .map(
            member ->
                member.toGenericString().replaceAll("^public |\\b(java|org)(\\.[a-z]+)+\\.", ""))
        .sorted();
  }

  private static Stream<String> commands(CommandSpec command) {
    String line =
        command.options().stream()
            .filter(option -> !option.inherited())
            .map(OptionSpec::names)
            .flatMap(Stream::of)
            .sorted()
            .collect(joining(" ", command.qualifiedName() + " ", ""));
    return Stream.concat(
        Stream.of(line.strip()),
        command.subcommands().values().stream().flatMap(part -> commands(part.getCommandSpec())));
  }

  private static void assertGenerated(String name, String text) throws IOException {
    Path file = DOCS.resolve(name);
    String page = Files.readString(file);
    String expected = page.substring(0, page.indexOf(MARK)) + MARK + text;
    if (Boolean.getBoolean("bellows.updateDocs")) {
      Files.writeString(file, expected);
    }
    assertThat(file).hasContent(expected);
  }
}
