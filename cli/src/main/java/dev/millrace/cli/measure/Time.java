package dev.millrace.cli.measure;

import dev.millrace.cli.console.Figures;

/** A time in nanoseconds, which is only a lower bound if the run was stopped at the cap. */
public record Time(double nanos, boolean capped) {
    @Override
    public String toString() {
        return (capped ? ">" : "") + Figures.millis(nanos);
    }
}
