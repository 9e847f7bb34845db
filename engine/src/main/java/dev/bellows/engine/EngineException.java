package dev.bellows.engine;

/** The engine could not start or could not finish a run. It stays usable after a failed run. */
public final class EngineException extends Exception {
  private static final long serialVersionUID = 1L;

  public EngineException(String message) {
    super(message);
  }

  EngineException(String message, Throwable cause) {
    super(message, cause);
  }
}
