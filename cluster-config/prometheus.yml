global:
  scrape_interval: 15s

scrape_configs:
  - job_name: skillmesh
    # Each name stands for all the containers of its kind, however many there are.
    dns_sd_configs:
      - names: [coordinators, worker]
        type: A
        port: 7400
