/** Chrome's trace event JSON, which the PyTorch profiler and many others write. */
@NullMarked
package io.rankgrove.readers.internal.chrome;

import org.jspecify.annotations.NullMarked;
