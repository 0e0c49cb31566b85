#pragma once

#include "weir/format.hpp"

namespace weir {

Format avro_format();
Format avro_confluent_format();
Format csv_format();
Format json_format();
Format orc_format();
Format parquet_format();
Format raw_format();
Format debezium_json_format();
Format canal_json_format();
Format maxwell_json_format();
Format changelog_json_format();

}  // namespace weir
