// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_EXPERIMENT_H
#define CHARGING_EXPERIMENT_H

#include "charging-deployment.h"
#include "charging-extra-measures.h"
#include "charging-message-signing.h"

#include "ns3/charging-helper.h"
#include "ns3/charging-network-builder.h"
#include "ns3/charging-options.h"
#include "ns3/charging-radio-options.h"
#include "ns3/charging-service-quality.h"
#include "ns3/charging-traffic.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * What the scenarios share: their options, the network, charging, draining and the result.
 * A scenario adds where the nodes are and who sends to whom.
 */
class Experiment
{
  public:
    /**
     * @param scenario Its name in results.
     * @param options Gains the shared options.
     * @param routings The routing protocols that it allows, the default first.
     * @param warmUpSeconds The default time before traffic starts.
     */
    Experiment(std::string scenario,
               Options& options,
               const std::vector<std::string>& routings,
               double warmUpSeconds);

    /// Read the @p argc arguments @p argv.
    void Parse(int argc, char* argv[]);

    /// Check the options of a scenario that is going to send about this many @p messages.
    void Prepare(double messages);

    /**
     * Simulate, and print the result. Under --check, only build the network and print the settings.
     * @param nodes Nodes that have a mobility model.
     * @param connections Who sends to whom. Broadcasts have no use for the destinations.
     */
    void Run(const NodeContainer& nodes, std::vector<Connection> connections);

    /// @return When traffic may start.
    Time GetStart() const;

    /// @return When traffic ends.
    Time GetEnd() const;

    NetworkSettings network; ///< Radio and routing
    TrafficSettings traffic; ///< What each connection sends
    Deployment deployment;   ///< Access point, certificates, credit, batteries and cheats
    Json ownSettings;        ///< Those of the scenario that its options do not record
    double duration{300};    ///< Seconds of traffic

  private:
    /// @return What is signed in the run that has these @p statistics, with what and on what.
    std::string DescribeSignatures(const Statistics& statistics) const;

    /// Add the scenario's settings to @p result.
    void AddSettings(Json& result) const;

    /// Print @p result or a summary of @p statistics and @p quality, and write the result's file.
    void Output(const Json& result,
                const Statistics& statistics,
                const ServiceQuality& quality) const;

    std::string m_scenario;              ///< Its name in results
    Options& m_options;                  ///< The program's options
    std::vector<std::string> m_routings; ///< The short names that it allows
    RadioOptions m_radio;                ///< Choose the radio
    ChargingHelper m_charging;           ///< Installs and measures
    MessageSigning m_messages;           ///< Signs routing and broadcasts
    ExtraMeasures m_extras;              ///< The series, and an extension's metrics
    std::string m_protocol{"scp"};       ///< --protocol
    std::string m_scheme{"ecdsa-163"};   ///< --scheme
    std::string m_device{"zaurus"};      ///< --device
    std::string m_crypto{"real"};        ///< --crypto
    uint32_t m_run{1};                   ///< --run
    double m_warmUp;                     ///< --warm-up
    double m_drain{120};                 ///< --drain
    std::string m_resultFile;            ///< --result
    bool m_countsRoutes{false};          ///< --routes
    bool m_json{false};                  ///< --json
    bool m_check{false};                 ///< --check
};

} // namespace ns3::charging

#endif // CHARGING_EXPERIMENT_H
