package dev.millrace.driver.policy;

/** Chooses the next step of a call that has no answer yet. It is a pure function. */
public interface Policy {
    Step next(ShapeProfile shape, Call call);
}
