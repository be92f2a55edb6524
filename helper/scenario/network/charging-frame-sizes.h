// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_FRAME_SIZES_H
#define CHARGING_FRAME_SIZES_H

#include "ns3/charging-json.h"

namespace ns3::charging
{

/// @return The sizes and times of frames, from which the analysis estimates without simulating.
Json DescribeFrames();

} // namespace ns3::charging

#endif // CHARGING_FRAME_SIZES_H
