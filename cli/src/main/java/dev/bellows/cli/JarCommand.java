package dev.bellows.cli;

import dev.bellows.BellowsPlugin;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(name = "jar", description = "Print the absolute path of the plug-in jar, for --jars.")
final class JarCommand extends Subcommand {
  @Override
  public Integer call() throws URISyntaxException {
    URI jar = BellowsPlugin.class.getProtectionDomain().getCodeSource().getLocation().toURI();
    out().println(Path.of(jar));
    return ExitCode.OK;
  }
}
