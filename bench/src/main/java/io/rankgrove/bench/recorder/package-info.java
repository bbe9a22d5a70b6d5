/** What recording costs the program that is recorded. */
@NullMarked
package io.rankgrove.bench.recorder;

import org.jspecify.annotations.NullMarked;
