apiVersion: v2
name: cuconform
description: Runs cuconform once on each GPU node
type: application
version: 0.2.0
kubeVersion: ">= 1.27.0-0"
