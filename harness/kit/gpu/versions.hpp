#pragma once

#include <cuda.h>
#include <cuda_runtime.h>

// Cases are written against toolkit 13. Toolkit 12 has the same functions under _v2 and _v3 names,
// and these overloads lead there. For a function that it lacks, see docs/writing-claims.md.
#if CUDART_VERSION < 13000
// NOLINTBEGIN(readability-identifier-naming)

inline cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                    const cudaGraphNode_t* after, const cudaGraphEdgeData* data,
                                    size_t count, cudaGraphNodeParams* parameters)
{
    return cudaGraphAddNode_v2(node, graph, after, data, count, parameters);
}

inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                            const cudaGraphNode_t* to,
                                            const cudaGraphEdgeData* data, size_t count)
{
    return cudaGraphAddDependencies_v2(graph, from, to, data, count);
}

inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                               const cudaGraphNode_t* to,
                                               const cudaGraphEdgeData* data, size_t count)
{
    return cudaGraphRemoveDependencies_v2(graph, from, to, data, count);
}

inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                                     cudaGraphEdgeData* data, size_t* count)
{
    return cudaGraphGetEdges_v2(graph, from, to, data, count);
}

inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                cudaGraphEdgeData* data, size_t* count)
{
    return cudaGraphNodeGetDependencies_v2(node, nodes, data, count);
}

inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                  cudaGraphEdgeData* data, size_t* count)
{
    return cudaGraphNodeGetDependentNodes_v2(node, nodes, data, count);
}

inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                            unsigned long long* id, cudaGraph_t* graph,
                                            const cudaGraphNode_t** nodes,
                                            const cudaGraphEdgeData** data, size_t* count)
{
    return cudaStreamGetCaptureInfo_v3(stream, status, id, graph, nodes, data, count);
}

inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* nodes,
                                                       const cudaGraphEdgeData* data, size_t count,
                                                       unsigned flags)
{
    return cudaStreamUpdateCaptureDependencies_v2(stream, nodes, data, count, flags);
}

inline cudaError_t cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise advice,
                                 cudaMemLocation location)
{
    return cudaMemAdvise_v2(memory, bytes, advice, location);
}

inline cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, cudaMemLocation location,
                                        unsigned flags, cudaStream_t stream)
{
    return cudaMemPrefetchAsync_v2(memory, bytes, location, flags, stream);
}

inline CUresult cuGraphAddNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after,
                               const CUgraphEdgeData* data, size_t count,
                               CUgraphNodeParams* parameters)
{
    return cuGraphAddNode_v2(node, graph, after, data, count, parameters);
}

inline CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode* from,
                                       const CUgraphNode* to, const CUgraphEdgeData* data,
                                       size_t count)
{
    return cuGraphAddDependencies_v2(graph, from, to, data, count);
}

inline CUresult cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode* from,
                                          const CUgraphNode* to, const CUgraphEdgeData* data,
                                          size_t count)
{
    return cuGraphRemoveDependencies_v2(graph, from, to, data, count);
}

inline CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode* from, CUgraphNode* to,
                                CUgraphEdgeData* data, size_t* count)
{
    return cuGraphGetEdges_v2(graph, from, to, data, count);
}

inline CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode* nodes,
                                           CUgraphEdgeData* data, size_t* count)
{
    return cuGraphNodeGetDependencies_v2(node, nodes, data, count);
}

inline CUresult cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode* nodes,
                                             CUgraphEdgeData* data, size_t* count)
{
    return cuGraphNodeGetDependentNodes_v2(node, nodes, data, count);
}

inline CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus* status,
                                       cuuint64_t* id, CUgraph* graph, const CUgraphNode** nodes,
                                       const CUgraphEdgeData** data, size_t* count)
{
    return cuStreamGetCaptureInfo_v3(stream, status, id, graph, nodes, data, count);
}

inline CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode* nodes,
                                                  const CUgraphEdgeData* data, size_t count,
                                                  unsigned flags)
{
    return cuStreamUpdateCaptureDependencies_v2(stream, nodes, data, count, flags);
}

inline CUresult cuMemAdvise(CUdeviceptr memory, size_t bytes, CUmem_advise advice,
                            CUmemLocation location)
{
    return cuMemAdvise_v2(memory, bytes, advice, location);
}

inline CUresult cuMemPrefetchAsync(CUdeviceptr memory, size_t bytes, CUmemLocation location,
                                   unsigned flags, CUstream stream)
{
    return cuMemPrefetchAsync_v2(memory, bytes, location, flags, stream);
}

// NOLINTEND(readability-identifier-naming)
#endif
