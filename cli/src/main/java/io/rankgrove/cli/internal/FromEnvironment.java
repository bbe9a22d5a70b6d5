package io.rankgrove.cli.internal;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets a variable stand in for an option that is not typed: {@code RANKGROVE_KAFKA_PORT} for {@code
 * --kafka-port}. On a class, it holds for each of the options declared there.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.FIELD})
public @interface FromEnvironment {}
