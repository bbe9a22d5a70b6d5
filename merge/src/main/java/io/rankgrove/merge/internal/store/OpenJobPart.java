package io.rankgrove.merge.internal.store;

import io.rankgrove.model.internal.read.JobPart;
import io.rankgrove.model.internal.read.OpenPart;

/** What one partition holds of a job, open for reading as of one moment. */
public interface OpenJobPart extends JobPart, OpenPart {}
