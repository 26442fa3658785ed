id: echo
version: 1.0.0
description: Returns its input object. For probes and benchmarks.
author: skillmesh
category: general
tags: [probe]
input: { type: object }
output: { type: object }
runtime:
  timeout_ms: 1000
  retries: 0
  backoff_ms: 0
  memory_mb: 16
  isolation: inline
