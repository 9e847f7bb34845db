package dev.bellows.cli;

import picocli.CommandLine.Command;

@Command(
    name = "bench",
    description = "Measure Bellows against Spark and its peers.",
    subcommands = {
      TpchCommand.class,
      TpcdsCommand.class,
      EtlCommand.class,
      RulesCommand.class,
      ShapesCommand.class,
      BenchIngestCommand.class
    })
final class BenchCommand {}
