/** HPCToolkit's databases: format 4, and the older experiment.xml. */
@NullMarked
package io.rankgrove.readers.internal.hpctoolkit;

import org.jspecify.annotations.NullMarked;
