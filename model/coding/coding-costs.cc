// SPDX-License-Identifier: GPL-2.0-only

#include "coding-costs.h"

#include "coding-generation.h"

#include "ns3/charging-error.h"
#include "ns3/charging-openssl-key-pair.h"
#include "ns3/charging-stopwatch.h"

#include <algorithm>
#include <iomanip>
#include <random>

namespace ns3::charging::coding
{

namespace
{

/// Blocks are timed as they are halfway along the paper's longest route.
constexpr uint32_t MEASURED_HOPS = 3;

std::string
NameRow(const std::string& operation, const Parameters& parameters, bool hasModulus)
{
    return operation + "-" + std::to_string(parameters.blocks) +
           (hasModulus ? "-" + std::to_string(parameters.modulusBits) : "");
}

std::vector<uint32_t>
DrawWeights(size_t count, std::mt19937& random)
{
    std::vector<uint32_t> weights(count);
    for (uint32_t& weight : weights)
    {
        weight = 1 + random() % (WEIGHT_LIMIT - 1);
    }
    return weights;
}

std::vector<Block>
MakeTravelledBlocks(Protection& protection, uint32_t count, std::mt19937& random)
{
    Bytes data(count * BLOCK_BYTES);
    std::generate(data.begin(), data.end(), random);
    std::vector<Block> blocks = Block::Split(0, data, protection.CountSymbols());
    protection.Publish(blocks);
    for (uint32_t hop = 0; hop < MEASURED_HOPS; ++hop)
    {
        Generation next;
        while (!next.IsComplete())
        {
            const auto weights = DrawWeights(count, random);
            Block block = Block::Combine(blocks, weights);
            block.signature = protection.CombineSignatures(blocks, weights);
            next.Add(block);
        }
        blocks = next.GetBlocks();
    }
    return blocks;
}

} // namespace

Costs
Costs::Find(const CostTable& table, const Parameters& parameters, double slowdown)
{
    const auto find = [&](const std::string& operation, bool hasModulus, double ratio = 1) {
        const std::string name = NameRow(operation, parameters, hasModulus);
        const Cost* row = table.Find(name);
        if (!row || !row->signMs)
        {
            throw ConfigError("the table " + table.GetName() + " has no sign_ms for " + name +
                              "; measure --coding writes a full one, for 8 and 16 blocks and 64, "
                              "128, 256 and 512 bits");
        }
        Cost cost = *row;
        cost.signMs = *row->signMs * ratio * slowdown;
        cost.signSdMs = row->signSdMs.value_or(0) * ratio * slowdown;
        return cost;
    };
    Costs costs{find("encode", false), find("independence", false), find("decode", false), {}, {}};
    if (parameters.scheme == "nhash")
    {
        costs.verify = find("nhash-verify", true);
    }
    else if (parameters.scheme != "plain")
    {
        const double ratio = parameters.scheme == "bfkw" ? BFKW_RATIO : 1;
        costs.combine = find("nsig-combine", true, ratio);
        costs.verify = find("nsig-verify", true, ratio);
    }
    return costs;
}

void
MeasureCosts(std::ostream& os, double seconds)
{
    std::mt19937 random;
    os << std::fixed << std::setprecision(6) << "scheme,sign_ms,verify_ms,source\n";
    const auto time = [&](const std::string& row, const std::function<void()>& operation) {
        os << row << "," << TimeOnHost(operation, seconds).medianMs << ",,measured with "
           << GetOpenSslVersion() << "\n";
    };
    for (uint32_t count : {8, 16})
    {
        const Parameters plain{"plain", count};
        const auto blocks = MakeTravelledBlocks(*Protection::Make(plain), count, random);
        const auto weights = DrawWeights(count, random);
        Generation half;
        Generation whole;
        for (uint32_t i = 0; i < count; ++i)
        {
            half.Add(blocks[i / 2]);
            whole.Add(blocks[i]);
        }
        time(NameRow("encode", plain, false), [&] { Block::Combine(blocks, weights); });
        time(NameRow("independence", plain, false), [&] { half.IsNew(blocks.back()); });
        time(NameRow("decode", plain, false), [&] { whole.Decode(); });
        for (uint32_t bits : {64, 128, 256, 512})
        {
            for (const std::string scheme : {"nhash", "nsig"})
            {
                const Parameters parameters{scheme, count, bits};
                const auto protection = Protection::Make(parameters);
                const auto own = MakeTravelledBlocks(*protection, count, random);
                time(NameRow(scheme + "-verify", parameters, true),
                     [&] { protection->Verify(own[0]); });
                if (scheme == "nsig")
                {
                    time(NameRow("nsig-combine", parameters, true),
                         [&] { protection->CombineSignatures(own, weights); });
                }
            }
        }
    }
}

} // namespace ns3::charging::coding
