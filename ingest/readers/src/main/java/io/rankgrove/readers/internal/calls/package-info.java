/** Builds the call trees and call graphs of profilers that record one process. */
@NullMarked
package io.rankgrove.readers.internal.calls;

import org.jspecify.annotations.NullMarked;
