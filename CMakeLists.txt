# SPDX-License-Identifier: GPL-2.0-only

# In ns-3's contrib folder this is an ordinary module. On its own, it finds an installed ns-3.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.20)
  project(adhoc-charging LANGUAGES CXX)
  include(utils/cmake/standalone.cmake)
endif()

find_package(OpenSSL 3.0 QUIET COMPONENTS Crypto)
if(NOT OPENSSL_FOUND)
  set(missing "adhoc-charging needs the headers of OpenSSL 3.0 or later (Debian: libssl-dev)")
  if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    message(FATAL_ERROR ${missing})
  endif()
  message(WARNING "${missing}, and is not built")
  return()
endif()

include(utils/cmake/generated-header.cmake)

build_lib(
  LIBNAME adhoc-charging
  SOURCE_FILES
    helper/charging-helper.cc
    helper/charging-install-checks.cc
    helper/scenario/charging-experiment.cc
    helper/scenario/charging-network-builder.cc
    helper/scenario/charging-options.cc
    helper/scenario/charging-summary.cc
    helper/scenario/charging-traffic.cc
    helper/scenario/charging-wifi-radio.cc
    helper/statistics/charging-json.cc
    helper/statistics/charging-loss-sources.cc
    helper/statistics/charging-node-monitor.cc
    helper/statistics/charging-packet-tracker.cc
    helper/statistics/charging-result.cc
    helper/statistics/charging-statistics.cc
    model/charging-build-info.cc
    model/charging-checked-header.cc
    model/cost/charging-cost-parser.cc
    model/cost/charging-cost-table.cc
    model/cost/charging-cpu.cc
    model/cost/charging-csv.cc
    model/cost/charging-text-file.cc
    model/crypto/charging-hash.cc
    model/crypto/charging-key-pair.cc
    model/crypto/charging-scheme.cc
    model/layer/charging-datagram.cc
    model/layer/charging-flow-guard.cc
    model/layer/charging-header.cc
    model/layer/charging-layer.cc
    model/layer/charging-operator.cc
    model/layer/charging-path.cc
    model/layer/charging-protocol.cc
    model/layer/charging-reassembler.cc
    model/layer/charging-registry.cc
    model/layer/charging-route-finder.cc
    model/layer/charging-routing-hook.cc
    model/layer/charging-segment.cc
    model/ledger/charging-ledger.cc
    model/ledger/charging-sequence-set.cc
    model/scp/scp-accountant.cc
    model/scp/scp-chain.cc
    model/scp/scp-confirmation.cc
    model/scp/scp-confirmer.cc
    model/scp/scp-header.cc
    model/scp/scp.cc
    model/sprite/sprite-clearance-service.cc
    model/sprite/sprite-header.cc
    model/sprite/sprite.cc
  HEADER_FILES
    helper/charging-helper.h
    helper/charging-install-checks.h
    helper/scenario/charging-experiment.h
    helper/scenario/charging-network-builder.h
    helper/scenario/charging-options.h
    helper/scenario/charging-summary.h
    helper/scenario/charging-traffic.h
    helper/scenario/charging-wifi-radio.h
    helper/statistics/charging-json.h
    helper/statistics/charging-loss-sources.h
    helper/statistics/charging-node-monitor.h
    helper/statistics/charging-packet-tracker.h
    helper/statistics/charging-result.h
    helper/statistics/charging-statistics.h
    model/charging-build-info.h
    model/charging-bytes.h
    model/charging-checked-header.h
    model/charging-compat.h
    model/charging-error.h
    model/cost/charging-cost-parser.h
    model/cost/charging-cost-table.h
    model/cost/charging-cpu.h
    model/cost/charging-csv.h
    model/cost/charging-text-file.h
    model/crypto/charging-hash.h
    model/crypto/charging-key-pair.h
    model/crypto/charging-scheme.h
    model/layer/charging-datagram.h
    model/layer/charging-drop-reason.h
    model/layer/charging-flow-guard.h
    model/layer/charging-header.h
    model/layer/charging-layer.h
    model/layer/charging-operator.h
    model/layer/charging-path.h
    model/layer/charging-protocol.h
    model/layer/charging-reassembler.h
    model/layer/charging-registry.h
    model/layer/charging-route-finder.h
    model/layer/charging-routing-hook.h
    model/layer/charging-segment.h
    model/ledger/charging-ledger.h
    model/ledger/charging-sequence-set.h
    model/scp/scp-accountant.h
    model/scp/scp-chain.h
    model/scp/scp-confirmation.h
    model/scp/scp-confirmer.h
    model/scp/scp-header.h
    model/scp/scp.h
    model/sprite/sprite-clearance-service.h
    model/sprite/sprite-header.h
    model/sprite/sprite.h
  LIBRARIES_TO_LINK
    ${libaodv}
    ${libapplications}
    ${libcore}
    ${libdsdv}
    ${libinternet}
    ${libmobility}
    ${libnetwork}
    ${libolsr}
    ${libpropagation}
    ${libstats}
    ${libtraffic-control}
    ${libwifi}
    OpenSSL::Crypto
  TEST_SOURCES
    test/charging-cost-test-suite.cc
    test/charging-crypto-test-suite.cc
    test/charging-helper-test-suite.cc
    test/charging-integrity-test-suite.cc
    test/charging-layer-test-suite.cc
    test/charging-testbed.cc
    test/charging-wireless-test-suite.cc
    test/scp-test-suite.cc
    test/sprite-test-suite.cc
)
