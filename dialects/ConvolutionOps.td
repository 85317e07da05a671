// Convolution, pooling and normalisation of point clouds.
include "Base.td"
