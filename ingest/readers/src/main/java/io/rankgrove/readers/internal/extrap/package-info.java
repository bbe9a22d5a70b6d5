/** Extra-P's input files, which hold values at several points and not the profile of one run. */
@NullMarked
package io.rankgrove.readers.internal.extrap;

import org.jspecify.annotations.NullMarked;
