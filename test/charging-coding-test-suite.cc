// SPDX-License-Identifier: GPL-2.0-only

#include "charging-test.h"

#include "ns3/coding-costs.h"
#include "ns3/coding-generation.h"
#include "ns3/coding-grid.h"

#include <fstream>
#include <random>

namespace ns3::charging::test
{

namespace
{

using namespace coding;

Suite g_suite("adhoc-charging-coding");

/// A source's generation, and what relays make of it.
struct Stream
{
    explicit Stream(const Parameters& parameters)
        : protection(Protection::Make(parameters)),
          data(parameters.blocks * BLOCK_BYTES)
    {
        std::generate(data.begin() + 3, data.end(), random); // Leading zeros must survive.
        blocks = Block::Split(7, data, protection->CountSymbols());
        protection->Publish(blocks);
    }

    /// @return A combination of the blocks, as it arrives.
    Block Mix()
    {
        std::vector<uint32_t> weights(blocks.size());
        std::generate(weights.begin(), weights.end(), [this] { return 1 + random() % 256; });
        Block block = Block::Combine(blocks, weights);
        block.signature = protection->CombineSignatures(blocks, weights);
        return Block::Parse(block.Serialize()).value();
    }

    Generation Hop()
    {
        Generation next;
        while (!next.IsComplete())
        {
            next.Add(Mix());
        }
        blocks = next.GetBlocks();
        return next;
    }

    std::mt19937 random;
    Ptr<Protection> protection;
    Bytes data;
    std::vector<Block> blocks;
};

CHARGING_TEST(RecodedBlocksGrowStayValidAndDecodeExactly)
{
    for (const Parameters& parameters : {Parameters{"plain", 16},
                                         Parameters{"plain", 1},
                                         Parameters{"nhash", 8, 64},
                                         Parameters{"nsig", 8, 128},
                                         Parameters{"nsig", 2, 512}})
    {
        Stream stream(parameters);
        size_t size = 0;
        for (int hop = 1; hop <= 4; ++hop)
        {
            Given(parameters.scheme, parameters.blocks, "blocks, hop", hop);
            EXPECT(stream.Hop().Decode() == stream.data);
            EXPECT(stream.protection->Verify(stream.blocks[0]));
            EXPECT(parameters.blocks < 8 || stream.blocks[0].Serialize().size() > size);
            size = stream.blocks[0].Serialize().size();
        }
    }
}

CHARGING_TEST(ADependentBlockIsNotNew)
{
    Stream stream({"plain", 4});
    const Block a = stream.Mix();
    const Block b = stream.Mix();
    Generation held;
    EXPECT(!held.IsNew(Block::Combine({a}, {0})));
    held.Add(a);
    held.Add(b);
    EXPECT(!held.IsNew(Block::Combine({a, b}, {200, 13})));
    EXPECT(held.IsNew(stream.Mix()));
}

CHARGING_TEST(DecodingFindsAPivotWhereTheFirstIsZero)
{
    const Stream stream({"plain", 3});
    Generation held;
    for (size_t i : {2, 0, 1})
    {
        held.Add(stream.blocks[i]);
    }
    EXPECT(held.Decode() == stream.data);
}

CHARGING_TEST(NoPartOfABlockCanChange)
{
    for (const char* scheme : {"nhash", "nsig"})
    {
        Given(scheme);
        Stream stream({scheme, 4, 128});
        const Block good = stream.Mix();
        std::vector<Block> altered(3, good);
        altered[0].coefficients[2] = good.coefficients[2] + 1;
        altered[1].symbols.back() = good.symbols.back() + 1;
        ++altered[2].generation;
        for (const Block& block : altered)
        {
            EXPECT(!stream.protection->Verify(block));
        }
    }
}

CHARGING_TEST(ATrueCombinationBeyondTheBoundsIsRefused)
{
    for (const char* scheme : {"nhash", "nsig"})
    {
        Given(scheme);
        Stream stream({scheme, 4, 128, 2});
        stream.Hop();
        EXPECT(stream.protection->Verify(stream.Mix()));
        stream.Hop();
        EXPECT(!stream.protection->Verify(stream.Mix()));
    }
}

/// Four hops on the disk radio. Node 1 and 2 are the first column, and 3 and 4 the second.
Grid
MakeGrid(const char* scheme, std::optional<uint32_t> polluter = {}, uint32_t rows = 2)
{
    Grid grid;
    grid.parameters = {scheme, 8, 64};
    grid.radio = "disk";
    grid.hops = 4;
    grid.rows = rows;
    grid.generations = 3;
    grid.extraBlocks = 4;
    grid.streamKbps = 64;
    grid.polluter = polluter;
    return grid;
}

CHARGING_TEST(TheDestinationDecodesTheSourcesBytes)
{
    for (const char* scheme : {"plain", "nhash", "nsig"})
    {
        Given(scheme);
        GridOutcome outcome = SimulateGrid(MakeGrid(scheme));
        EXPECT_EQ(outcome.delaysMs.size(), 3);
        EXPECT(outcome.pollutedByNode.empty());
        EXPECT(outcome.meanBytesByDistance[3] > outcome.meanBytesByDistance[0] + 20);
    }
}

CHARGING_TEST(OnePolluterSpoilsPlainCoding)
{
    EXPECT_EQ(SimulateGrid(MakeGrid("plain", 1)).decodedWrongly, 3);
}

CHARGING_TEST(PollutionEndsAtTheFirstHonestNodes)
{
    for (const char* scheme : {"nhash", "nsig"})
    {
        Given(scheme);
        const GridOutcome around = SimulateGrid(MakeGrid(scheme, 1));
        EXPECT_EQ(around.decodedWrongly, 0);
        EXPECT(around.pollutedByNode.size() == 2 && around.pollutedByNode.count(3) &&
               around.pollutedByNode.count(4));
        EXPECT_EQ(around.delaysMs.size(), 3);
        // Beside the destination, one lost broadcast of the honest relay loses a generation.
        EXPECT(SimulateGrid(MakeGrid(scheme, 5)).delaysMs.size() >= 2);

        const GridOutcome through = SimulateGrid(MakeGrid(scheme, 3, 1));
        EXPECT_EQ(through.decodedWrongly + through.delaysMs.size(), 0);
        EXPECT(through.pollutedByNode.size() == 1 && through.pollutedByNode.count(4));
    }
}

CHARGING_TEST(EachOperationDelaysByItsTimeInTheTable)
{
    const std::string path = CreateTempDirFilename("coding.csv");
    std::ofstream(path) << "scheme,sign_ms,verify_ms\nencode-8,1,\nindependence-8,0.5,\ndecode-8,7,"
                           "\nnhash-verify-8-512,3,\nnsig-combine-8-512,2,\nnsig-verify-8-512,4,\n";
    const auto delayMs = [&path](const char* scheme, double slowdown) {
        Grid grid = MakeGrid(scheme);
        grid.parameters.modulusBits = 512;
        grid.device = path;
        grid.slowdown = slowdown;
        grid.hops = grid.generations = 1;
        return SimulateGrid(grid).delaysMs.at(0);
    };
    for (const auto& [scheme, ms] : {std::pair("plain", 8.5),
                                     std::pair("nhash", 8.5 + 1 + 3),
                                     std::pair("nsig", 8.5 + 6),
                                     std::pair("bfkw", 8.5 + 2.43 * 6)})
    {
        Given(scheme);
        EXPECT_NEAR(delayMs(scheme, 1) - delayMs(scheme, 0), ms, 1e-3);
    }
}

CHARGING_TEST(WhatThePaperDoesNotGiveIsRefused)
{
    EXPECT_REFUSED(Costs::Find(*CostTable::Load("coding/core2-gmp"), {}), "has no sign_ms for");
    EXPECT_REFUSED(Protection::Make({"bfkw", 8, 256}), "only for 512 bits");
    EXPECT_REFUSED(Protection::Make({"nsig", 16, 64, 60}), "too many hops");
    EXPECT_REFUSED(SimulateGrid(MakeGrid("plain", 7)), "from 1 to 6");
}

} // namespace

} // namespace ns3::charging::test
