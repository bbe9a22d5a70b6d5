package io.rankgrove.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks what is public only so that Rankgrove's other packages can reach it. Like a package named
 * {@code internal}, it may change in any release.
 *
 * <p>A record whose constructor has it is a result: read it by its accessors, as it may gain
 * components.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.FIELD, ElementType.METHOD, ElementType.CONSTRUCTOR})
public @interface Internal {}
