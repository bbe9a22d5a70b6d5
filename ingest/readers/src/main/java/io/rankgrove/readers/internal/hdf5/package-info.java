/** HDF5 files: the frames that we write, and those that Hatchet writes through pandas. */
@NullMarked
package io.rankgrove.readers.internal.hdf5;

import org.jspecify.annotations.NullMarked;
