# Alert rules for Prometheus. Name this file under rule_files, and scrape the daemon's /metrics.
# `max without (instance)` makes one alert of several daemons that show the same figure.
groups:
  - name: relix agents
    rules:
      - alert: AgentGotWorse
        expr: max without (instance) (relix_latest_build_worse) == 1
        annotations:
          summary: "The latest build of {{ $labels.agent }} is worse on {{ $labels.benchmark }}."
      - alert: AgentSurelyBelowBar
        expr: max without (instance) (relix_figure_high{metric="accuracy"}) < 0.6
        annotations:
          summary: "The accuracy of {{ $labels.agent }} on {{ $labels.benchmark }} is below 0.6."

  - name: relix daemon
    rules:
      - alert: RelixCannotStoreRuns
        expr: relix_database_writable == 0
        for: 1m
      - alert: RelixSiteIsStale
        expr: time() - relix_site_fresh_timestamp_seconds > 300
        for: 1m
      - alert: RelixRejectsRuns
        expr: increase(relix_runs_total{outcome="rejected"}[1h]) > 0
      - alert: RelixRefusesUploads
        expr: increase(relix_http_responses_total{code=~"413|429|5.."}[10m]) > 0
      - alert: RelixAfterPublishFails
        expr: increase(relix_after_publish_failures_total[1h]) > 0
      - alert: RelixAlertsAreNotDelivered
        expr: relix_alerts_waiting > 0
        for: 15m
