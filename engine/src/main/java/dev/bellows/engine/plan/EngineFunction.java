package dev.bellows.engine.plan;

/** A function that a plan may call. Each is a constant of an enum. */
public interface EngineFunction {
  String name();

  Definition definition();
}
