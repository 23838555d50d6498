//! Array expressions that are recorded, simplified, differentiated and evaluated in SIMD lanes.
